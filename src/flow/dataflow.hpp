// The one solver for facts that flow along a graph. An analysis keeps a fact for each block, and
// gives a step that passes one block's fact on to its neighbours:
//
//     solve(graph, Direction::forward, [&](BlockIndex index, Revisit revisit) {
//       for (const Edge& edge : graph.blocks[index].successors)
//         if (written[edge.to].grow(written[index] | writes[index])) revisit(edge.to);
//     });
//
// Facts may only grow, or only shrink, so that the steps come to an end. No budget cuts them short.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "flow/flow_graph.hpp"

namespace gfxocc::machine {

enum class Direction : std::uint8_t { forward, backward };

/// Asks for another step on a block whose fact has changed.
using Revisit = llvm::function_ref<void(BlockIndex)>;
using Step = llvm::function_ref<void(BlockIndex, Revisit)>;

/// Starts from every block that can be reached.
void solve(const FlowGraph& graph, Direction direction, Step step);

/// Starts from these blocks alone.
void solve(const FlowGraph& graph, Direction direction, llvm::ArrayRef<BlockIndex> start,
           Step step);

/// For blocks that are numbered in the order of the flow, as those of a loop's body are.
void solve_in_order(std::size_t blocks, Step step);

}  // namespace gfxocc::machine
