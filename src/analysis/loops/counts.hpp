#pragma once

#include "analysis/spills/callees.hpp"
#include "flow/body.hpp"

namespace gfxocc::machine {

/// Fills in what a trip does: its counts and its loads in flight.
void count_trip(KernelCode& code, const CallTree& calls, const LoopBody& body, LoopFacts& facts);

}  // namespace gfxocc::machine
