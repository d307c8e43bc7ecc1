#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// Of the instructions of a kernel and its callees, wherever they lie.
std::uint64_t hash_code(KernelCode& code);

}  // namespace gfxocc::machine
