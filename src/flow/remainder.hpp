#pragma once

#include "flow/function.hpp"

namespace gfxocc::machine {

/// Whether a function's only loop just finishes the last few elements of an array, of which the
/// code beside it moves four or more at a time. Few waves ever enter such a loop.
bool has_only_a_remainder_loop(const DecodedFunction& function);

}  // namespace gfxocc::machine
