#pragma once

#include <cstdint>
#include <span>

#include "isa/operation.hpp"

namespace gfxocc::machine {

/// An instruction's operands, on their way from LLVM's disassembler to an `Operation`.
struct Operands {
  /// The results, then the rest without those that are tied to a result.
  llvm::SmallVector<Operand, 16> list;
  std::uint8_t result_count = 0;
  llvm::SmallVector<std::uint8_t, 2> tied;  ///< Results that the descriptor says are also read.
  llvm::SmallVector<Operand, 2> implicit_results;
  llvm::SmallVector<Operand, 2> implicit_sources;
  std::array<std::uint32_t, 3> words{};  ///< The start of the encoding.
  std::uint32_t last_word = 0;           ///< Where SDWA and DPP have their controls.

  [[nodiscard]] std::span<Operand> results() { return std::span(list).first(result_count); }

  // In the assembler's order only.
  [[nodiscard]] std::span<Operand> sources() {
    return {list.begin() + result_count, std::ranges::find_if(list, &Operand::is_field)};
  }
};

/// The parts of its registers that an SDWA instruction takes.
struct SdwaSelectors {
  explicit SdwaSelectors(std::uint32_t control)
      : result(control >> 8 & 7),
        rest_of_result(control >> 11 & 3),
        sources{control >> 16 & 7, control >> 24 & 7} {}

  unsigned result;
  unsigned rest_of_result;
  std::array<unsigned, 2> sources;
};

/// From LLVM's order to that of `Operation::operands`.
void put_in_assembler_order(const Opcode& opcode, Operands& operands);

/// Works out what the hardware reads and writes, and where it goes on. The operation must have its
/// opcode and its memory access.
void interpret(Operands operands, Operation& operation);

}  // namespace gfxocc::machine
