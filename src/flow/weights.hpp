// The one weight of code: how often a wave runs each block. It decides which loop is the main one,
// which spills are the worst, and which advice comes first, so those cannot disagree.
#pragma once

#include <optional>
#include <vector>

#include "flow/body.hpp"
#include "flow/calls.hpp"

namespace gfxocc::machine {

struct FunctionWeights {
  // By loop.
  std::vector<LoopBody> bodies;
  std::vector<std::optional<std::int64_t>> trips;  ///< Where constants fix them.
  std::vector<bool> polls;

  double calls = 1;          ///< How often a wave enters the function.
  std::vector<double> runs;  ///< By block, as `LoopFacts::runs`.
};

/// In the order of the tree's functions.
std::vector<FunctionWeights> weigh_blocks(const CallTree& calls);

}  // namespace gfxocc::machine
