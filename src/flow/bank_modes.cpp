// By the calling convention the mode is 0 where a function starts and returns. LLVM also resets it
// before each branch, but handwritten code need not.
#include "flow/bank_modes.hpp"

#include "flow/dataflow.hpp"
#include "isa/vgpr_banks.hpp"

namespace gfxocc::machine {
namespace {

struct Mode {
  VgprBanks banks = 0;    ///< On the first path that was found.
  VgprBanks unknown = 0;  ///< The bits in which another differs.
};

Mode mode_after(const Operation& operation, Mode before) {
  const std::optional<VgprBanks> banks = banks_set_by(operation);
  return banks ? Mode{*banks} : before;
}

/// Returns whether `known` changed.
bool merge(std::optional<Mode>& known, Mode other) {
  if (!known) {
    known = other;
    return true;
  }
  const VgprBanks unknown = known->unknown | other.unknown | (known->banks ^ other.banks);
  return std::exchange(known->unknown, unknown) != unknown;
}

/// By block; absent for one that cannot be reached.
std::vector<std::optional<Mode>> modes_at_starts(const DecodedFunction& function) {
  const FlowGraph& graph = function.graph;
  std::vector<std::optional<Mode>> modes(graph.blocks.size());
  for (const BlockIndex entry : graph.entries) {
    if (modes[entry]) continue;
    modes[entry].emplace();
    solve(graph, Direction::forward, entry, [&](BlockIndex index, Revisit revisit) {
      Mode mode = *modes[index];
      for (const Instruction& each : function.instructions_of(graph.blocks[index]))
        mode = mode_after(*each.operation, mode);
      for (const Edge& edge : graph.blocks[index].successors)
        if (edge.is_real() && merge(modes[edge.to], mode)) revisit(edge.to);
    });
  }
  return modes;
}

}  // namespace

bool apply_bank_modes(DecodedFunction& function, Decoder& decoder) {
  const std::vector<std::optional<Mode>> modes = modes_at_starts(function);
  bool changed = false;
  for (BlockIndex index = 0; index < modes.size(); ++index) {
    const Block& block = function.graph.blocks[index];
    Mode mode = modes[index].value_or(Mode());
    for (std::size_t at = block.first; at < block.end; ++at) {
      Instruction& instruction = function.instructions[at];
      const Operation& plain = *instruction.operation;
      if ((mode.unknown & plain.bank_bits) != 0) function.has_unknown_banks = true;
      if ((mode.banks & plain.bank_bits) != 0) {
        instruction.operation = &decoder.decode(function.code_of(instruction), mode.banks);
        changed = true;
      }
      mode = mode_after(plain, mode);
    }
  }
  return changed;
}

}  // namespace gfxocc::machine
