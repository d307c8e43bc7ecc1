// What may be pending in a loop, over all of its paths.
#pragma once

#include "analysis/waits/pending.hpp"
#include "flow/body.hpp"
#include "gfxocc/loops.hpp"
#include "gfxocc/target.hpp"

namespace gfxocc::machine {

struct LoopDrains {
  LoadsInFlight in_flight;     ///< In the loop's own blocks.
  std::vector<Drains> drains;  ///< By place in the body.
};

/// Goes round the loop until what is pending is stable. What was issued before it does not count.
LoopDrains find_drains(const DecodedFunction& function, const LoopBody& body, const Target& target);

}  // namespace gfxocc::machine
