#pragma once

#include "flow/body.hpp"
#include "gfxocc/loops.hpp"
#include "gfxocc/target.hpp"

namespace gfxocc::machine {

struct Drains {
  int full = 0;
  int forced = 0;
};

struct Waits {
  LoadsInFlight in_flight;     ///< In the loop's own blocks.
  std::vector<Drains> drains;  ///< By place in the body.
};

/// Goes round the loop until what is pending is stable. What was issued before it does not count.
Waits follow_waits(const DecodedFunction& function, const LoopBody& body, const Target& target);

}  // namespace gfxocc::machine
