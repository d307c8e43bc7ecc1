#pragma once

#include "read/triton/ir.hpp"

namespace gfxocc::triton {

TritonProgram program_of(const Ir& ir);

/// The loads and stores that unaligned arguments keep narrow, for a launch with so many threads.
std::vector<UnalignedAccess> unaligned_accesses_of(const Ir& ir, int threads);

}  // namespace gfxocc::triton
