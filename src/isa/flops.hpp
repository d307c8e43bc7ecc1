#pragma once

#include "isa/operation.hpp"

namespace gfxocc::machine {

/// The arithmetic that one lane does: 2 for a multiply-add, and twice that if it is packed.
/// Integers count only in dot products and matrix instructions, since elsewhere they are mostly
/// addresses.
int flops_per_lane(const Operation& operation, int generation);

}  // namespace gfxocc::machine
