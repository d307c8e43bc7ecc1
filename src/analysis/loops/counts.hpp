#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// Fills in what a trip does: its counts and its loads in flight.
void count_trip(KernelCode& code, FunctionIndex index, const LoopBody& body, LoopFacts& facts);

}  // namespace gfxocc::machine
