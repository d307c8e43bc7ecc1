#include "flow/dataflow.hpp"

#include <llvm/ADT/BitVector.h>

namespace gfxocc::machine {
namespace {

/// Takes the waiting blocks in order, so that a graph without cycles needs a single pass. What lies
/// behind waits for the next pass; else each inner loop would restart the outer.
void run(llvm::BitVector& is_waiting, Step step) {
  const auto revisit = [&](BlockIndex place) { is_waiting.set(place); };
  for (int place = is_waiting.find_first(); place >= 0;) {
    is_waiting.reset(place);
    step(place, revisit);
    place = is_waiting.find_first_in(place, is_waiting.size());
    if (place < 0) place = is_waiting.find_first();
  }
}

}  // namespace

void solve(const FlowGraph& graph, Direction direction, Step step) {
  solve(graph, direction, graph.postorder, step);
}

void solve(const FlowGraph& graph, Direction direction, llvm::ArrayRef<BlockIndex> start,
           Step step) {
  // From a place in the postorder to one in the order of the flow, and back.
  const auto turned = [&](BlockIndex place) -> BlockIndex {
    return direction == Direction::backward ? place : graph.postorder.size() - 1 - place;
  };
  llvm::BitVector is_waiting(graph.postorder.size());
  const auto revisit = [&](BlockIndex block) {
    is_waiting.set(turned(graph.blocks[block].postorder_place));
  };
  std::ranges::for_each(start, revisit);
  run(is_waiting,
      [&](BlockIndex place, Revisit) { step(graph.postorder[turned(place)], revisit); });
}

void solve_in_order(std::size_t blocks, Step step) {
  llvm::BitVector is_waiting(blocks, true);
  run(is_waiting, step);
}

}  // namespace gfxocc::machine
