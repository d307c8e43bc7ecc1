#pragma once

#include <vector>

#include "gfxocc/sweep.hpp"

namespace gfxocc {

/// Sums up each variant and marks the best. Those come first; then fewer spills, then more waves.
void rank(std::vector<Variant>& variants);

}  // namespace gfxocc
