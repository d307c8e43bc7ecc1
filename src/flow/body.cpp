#include "flow/body.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/budgets.hpp"

namespace gfxocc::machine {
namespace {

constexpr BlockIndex outside = UINT32_MAX;

/// By loop: itself if it gets a body, or else the nearest around it that does.
std::vector<std::optional<LoopIndex>> nearest_with_body(const FlowGraph& graph) {
  const LoopTree& tree = graph.loop_tree;
  std::vector<std::optional<LoopIndex>> nearest(tree.loops.size());
  for (const BlockIndex block : llvm::reverse(graph.postorder)) {
    const auto index = tree.headed_by(block);
    if (!index) continue;
    const Loop& loop = tree.loops[*index];
    const auto outer = loop.parent ? nearest[*loop.parent] : std::nullopt;
    nearest[*index] = loop.depth <= budget::loop_depth ? index : outer;
  }
  return nearest;
}

/// `places` is by block, and all `outside` before and after.
void link(LoopBody& body, std::vector<BlockIndex>& places) {
  for (BlockIndex place = 0; place < body.size(); ++place) places[body[place].index] = place;
  for (BodyBlock& each : body) {
    for (const Edge& edge : each.block->successors) {
      if (!edge.is_real()) continue;
      if (places[edge.to] == outside)
        each.is_exit = true;
      else if (places[edge.to] == 0)
        each.is_latch = true;
      else
        each.next.push_back(places[edge.to]);
    }
  }
  for (const BodyBlock& each : body) places[each.index] = outside;
}

}  // namespace

std::vector<LoopBody> loop_bodies(const FlowGraph& graph) {
  const LoopTree& tree = graph.loop_tree;
  std::vector<LoopBody> bodies(tree.loops.size());
  if (bodies.empty()) return bodies;
  const auto nearest = nearest_with_body(graph);
  for (const BlockIndex block : llvm::reverse(graph.postorder)) {
    const auto own = tree.innermost[block];
    for (auto loop = own ? nearest[*own] : std::nullopt; loop; loop = tree.loops[*loop].parent)
      bodies[*loop].push_back(
          {.block = &graph.blocks[block], .index = block, .is_own = loop == own});
  }
  std::vector<BlockIndex> places(graph.blocks.size(), outside);
  for (LoopBody& body : bodies) link(body, places);
  return bodies;
}

bool is_inside(const LoopTree& tree, BlockIndex block, LoopIndex loop) {
  auto around = tree.innermost[block];
  while (around && tree.loops[*around].depth > tree.loops[loop].depth)
    around = tree.loops[*around].parent;
  return around == loop;
}

}  // namespace gfxocc::machine
