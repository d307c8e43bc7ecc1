#pragma once

#include "flow/body.hpp"

namespace gfxocc::machine {

/// Whether a loop does nothing but wait for memory to change, or retry an atomic.
bool only_polls(const DecodedFunction& function, const LoopBody& body);

}  // namespace gfxocc::machine
