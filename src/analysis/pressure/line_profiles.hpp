#pragma once

#include "analysis/kernel_code.hpp"
#include "gfxocc/source.hpp"

namespace gfxocc::machine {

/// A profile for each line of the kernel itself. Spills and the compiler's copies are in none.
std::vector<LineProfile> profile_lines(KernelCode& code);

}  // namespace gfxocc::machine
