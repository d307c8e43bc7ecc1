#pragma once

#include "analysis/kernel_code.hpp"
#include "gfxocc/cycles.hpp"

namespace gfxocc::machine {

/// From the kernel's profile if it has one, and else estimated. Notes say what that rests on, or
/// why the result is null.
std::shared_ptr<const Cycles> describe_cycles(KernelCode& code);

}  // namespace gfxocc::machine
