#pragma once

#include <vector>

#include "gfxocc/calls.hpp"
#include "read/listings/outline.hpp"

namespace gfxocc {

/// Gives each kernel its place in the listing's call graph, its exact VGPRs and the occupancy that
/// the compiler printed. Returns the device functions.
std::vector<Function> add_call_graph(const Outline& outline, std::vector<Kernel>& kernels);

}  // namespace gfxocc
