#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// Lists the loops of the kernel and its callees, and marks the main one.
Loops describe_loops(KernelCode& code);

/// Whether any code runs more than once, so that the rest only sets it up.
bool has_hot_loop(KernelCode& code);

}  // namespace gfxocc::machine
