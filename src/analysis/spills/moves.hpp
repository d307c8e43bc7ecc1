// Which of a function's instructions are spills, and of which slots.
#pragma once

#include <vector>

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

struct SpillMove {
  std::size_t instruction = 0;
  SpillKind kind = SpillKind::scratch;
  bool is_store = false;
  RegisterRange registers;  ///< What it stores or reloads.
  int first_slot = 0;       ///< It has one for each register. Slots are numbered without gaps.
  /// The instruction that made the value: of a store, the last in its block to write the register;
  /// of a reload, that of the last store to its slot. The move itself where there is none.
  std::size_t origin = 0;

  [[nodiscard]] int slots() const { return std::max<int>(registers.count, 1); }
};

/// Both lists hold what can be reached, in layout order.
struct SpillMoves {
  std::vector<SpillMove> moves;
  std::vector<std::size_t> private_accesses;  ///< Scratch instructions that are no spills.
  std::vector<SpillKind> slots;               ///< A dword of scratch, an AGPR, or a VGPR's lane.

  /// Null if the instruction is no spill.
  [[nodiscard]] const SpillMove* move_at(std::size_t instruction) const;
  [[nodiscard]] std::span<const SpillMove> moves_in(const Block& block) const;
  [[nodiscard]] bool reaches_scratch(std::size_t instruction) const;
};

/// Whether the kernel's counts leave room for a spill of any kind, in itself or in a callee.
bool may_spill(const Kernel& kernel);

SpillMoves find_spill_moves(KernelCode& code, FunctionIndex index);

}  // namespace gfxocc::machine
