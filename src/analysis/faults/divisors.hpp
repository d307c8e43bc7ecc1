#pragma once

#include "analysis/faults/sites.hpp"

namespace gfxocc::machine {

/// Whether the divisor that goes into this node could be known before the launch, as an argument
/// or an entry of a table can, or is only doubled or halved from trip to trip. Then there is a
/// cheaper way to divide by it.
bool is_known_to_the_host(KernelCode& code, FunctionIndex function, Node reciprocal);

}  // namespace gfxocc::machine
