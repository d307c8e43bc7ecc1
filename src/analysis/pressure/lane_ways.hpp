// What is known of the lanes that take each edge. A flow graph has paths that no lane takes, and a
// value would seem live along them.
#pragma once

#include "flow/function.hpp"

namespace gfxocc::machine {

struct LaneWay {
  bool is_untaken = false;  ///< It is the branch for EXEC = 0, at a place where that cannot be.
  /// Set where these lanes leave the edge's target by just this one of its two edges.
  std::optional<std::uint8_t> then_by;
};

/// By block, and then in the order of its successors.
using LaneWays = std::vector<std::array<LaneWay, 2>>;

/// From the shapes of an if-else that tests EXEC.
LaneWays find_else_arms(const DecodedFunction& function);
/// The same with those that test a flag.
LaneWays with_flag_tests(const DecodedFunction& function, LaneWays ways);

}  // namespace gfxocc::machine
