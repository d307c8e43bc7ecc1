#pragma once

#include <vector>

#include "gfxocc/kernel.hpp"
#include "pressure/routine.hpp"

namespace gfxocc::pressure {

/// Whether the kernel's counts leave room for a spill of any kind.
bool may_spill(const Kernel& kernel);

struct SpillInstruction {
  std::size_t instruction = 0;
  SpillKind kind = SpillKind::scratch;
  bool is_store = false;
};

struct Spills {
  std::vector<SpillInstruction> instructions;
  int private_accesses = 0;  ///< Scratch instructions that are not spills.
};

Spills find_spills(const Routine& routine, const Kernel& kernel);

}  // namespace gfxocc::pressure
