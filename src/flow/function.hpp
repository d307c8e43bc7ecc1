// One function, decoded: its instructions, where its jumps and calls lead, and its flow graph.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "flow/flow_graph.hpp"
#include "isa/code_object.hpp"
#include "isa/decoder.hpp"

namespace gfxocc::machine {

struct Instruction {
  const Operation* operation = nullptr;
  Address address = 0;
  /// Of a jump or call, its target. Of an access that may be a spill, its scalar address.
  std::optional<Address> target;
};

struct DecodedFunction {
  const FunctionSymbol* symbol = nullptr;
  const CodeObject* object = nullptr;
  std::vector<Instruction> instructions;
  std::vector<Address> computed_addresses;  ///< All that were derived from the program counter.
  FlowGraph graph;
  bool has_unknown_banks = false;  ///< Paths meet that differ in `s_set_vgpr_msb`, and it matters.

  /// The instruction that starts at `address`.
  [[nodiscard]] std::optional<std::size_t> index_of(std::optional<Address> address) const;

  [[nodiscard]] std::span<const Instruction> instructions_of(const Block& block) const {
    return std::span(instructions).subspan(block.first, block.end - block.first);
  }

  [[nodiscard]] std::string_view code_of(const Instruction& instruction) const {
    return symbol->code.substr(instruction.address - symbol->address);
  }
};

/// The symbol must have an instruction.
DecodedFunction decode_function(const FunctionSymbol& symbol, const CodeObject& object,
                                Decoder& decoder);

}  // namespace gfxocc::machine
