#pragma once

#include "gfxocc/memory.hpp"

namespace gfxocc {

/// The memory accesses that no rule could judge, so that silence is not taken for a pass.
std::optional<std::string> what_advice_misses(const Memory& memory);

/// The notes that advice rests on: what was assumed, and what could not be looked at.
std::vector<Note> caveats_of(const Kernel& kernel);

}  // namespace gfxocc
