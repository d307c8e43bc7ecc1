#pragma once

#include "analysis/faults/sites.hpp"

namespace gfxocc::machine {

/// Whether an instruction was inlined from a function of a system header other than an operator or
/// a division. Then it is that function's way of working, which the user cannot edit.
bool is_inside_math_function(KernelCode& code, const Site& site);

}  // namespace gfxocc::machine
