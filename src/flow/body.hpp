// One trip of a loop as a graph without cycles, which the loop analyses walk in order.
#pragma once

#include <vector>

#include "flow/function.hpp"

namespace gfxocc::machine {

struct BodyBlock {
  const Block* block = nullptr;
  BlockIndex index = 0;   ///< Of that block.
  bool is_own = false;    ///< Not of an inner loop.
  bool is_latch = false;  ///< It can start the next trip.
  bool is_exit = false;
  /// The places in the body that the wave can go to, other than the header. Only inside an inner
  /// loop does one lie behind.
  BlockList next;
};

/// With the blocks of inner loops, in reverse postorder: the header is first. In a loop that can be
/// entered elsewhere too, a trip still goes from the header back to it.
using LoopBody = std::vector<BodyBlock>;

/// By loop. A body is empty if the loop is nested deeper than `budget::loop_depth`.
std::vector<LoopBody> loop_bodies(const FlowGraph& graph);

/// Whether a block lies in a loop, or in one of its inner loops.
bool is_inside(const LoopTree& tree, BlockIndex block, LoopIndex loop);

}  // namespace gfxocc::machine
