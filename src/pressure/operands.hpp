#pragma once

#include <cstdint>
#include <span>

#include "pressure/opcode.hpp"

namespace gfxocc::pressure {

/// An instruction as LLVM's disassembler and its descriptor give it.
struct Operands {
  llvm::SmallVector<Operand, 2> results;
  llvm::SmallVector<Operand, 12> sources;  ///< With modifiers, and without tied operands.
  llvm::SmallVector<Span, 2> tied;         ///< Results that the descriptor says are also read.
  llvm::SmallVector<Operand, 2> implicit_results;
  llvm::SmallVector<Operand, 2> implicit_sources;
  std::uint32_t last_word = 0;  ///< Of the encoding, where SDWA and DPP have their controls.
};

/// Corrects the operand lists to what the hardware reads and writes.
Operation interpret(const Opcode& opcode, Operands operands);

}  // namespace gfxocc::pressure
