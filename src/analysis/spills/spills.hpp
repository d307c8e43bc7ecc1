#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// The spills of a kernel and its callees, and the scratch accesses that are none.
SpillCode list_spills(KernelCode& code);

}  // namespace gfxocc::machine
