// A block runs as often as its function is called, times the trips of the loops around it. Both
// arms of a branch count in full, since the lanes of a wave often take both.
//
//     for (i = 0; i < n; ++i) {        64 runs, a guess
//       for (j = 0; j < 8; ++j) ...    512, since constants fix these trips
//       while (!ready) ...             64, since it only polls
//       if (bad) { report(); trap; }   0, with all that report() does
//       if (odd) printf(...);          0, whether printf is called or inlined
//     }
#include "flow/weights.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/budgets.hpp"
#include "flow/dataflow.hpp"
#include "flow/debug_code.hpp"
#include "flow/polling.hpp"
#include "flow/remainder.hpp"
#include "flow/trips.hpp"

namespace gfxocc::machine {
namespace {

// Guesses at trips that constants do not fix. An outermost loop tends to run over the problem, and
// one inside it over a tile or a row.
constexpr double outer_trips = 64;
constexpr double inner_trips = 4;

/// Keeps sums and products of weights finite.
constexpr double most_runs = 1e100;

/// By block, whether every way on from it ends in a trap. `never_returns` is by function.
std::vector<bool> doomed_blocks(const ReachedFunction& reached,
                                const std::vector<bool>& never_returns) {
  const DecodedFunction& function = *reached.function;
  const FlowGraph& graph = function.graph;
  std::vector<bool> traps(graph.blocks.size());
  for (const auto& [at, each] : llvm::enumerate(function.instructions))
    if (each.operation->aborts()) traps[graph.block_of(at)] = true;
  for (const Call& call : reached.calls)
    if (never_returns[call.callee]) traps[graph.block_of(call.instruction)] = true;
  if (!llvm::is_contained(traps, true)) return traps;

  // A loop without an exit reaches neither a trap nor an end, and is not doomed.
  std::vector<bool> may_trap = traps;
  std::vector<bool> may_end(graph.blocks.size());
  solve(graph, Direction::backward, [&](BlockIndex index, Revisit revisit) {
    const Block& block = graph.blocks[index];
    may_end[index] = !traps[index] && (may_end[index] || block.successors.empty());
    for (const BlockIndex before : block.predecessors) {
      for (std::vector<bool>* fact : {&may_trap, &may_end}) {
        if (traps[before] || !(*fact)[index] || (*fact)[before]) continue;
        (*fact)[before] = true;
        revisit(before);
      }
    }
  });
  for (BlockIndex index = 0; index < traps.size(); ++index)
    traps[index] = may_trap[index] && !may_end[index];
  return traps;
}

FunctionWeights weigh_function(const ReachedFunction& reached, double calls,
                               const std::vector<bool>& is_doomed) {
  const DecodedFunction& function = *reached.function;
  const FlowGraph& graph = function.graph;
  const LoopTree& tree = graph.loop_tree;
  FunctionWeights weights{.bodies = loop_bodies(graph), .calls = calls};
  weights.trips = count_trips(function, weights.bodies);
  for (const auto& [body, trips] : llvm::zip(weights.bodies, weights.trips))
    weights.polls.push_back(!trips && only_polls(function, body));

  const bool is_remainder = has_only_a_remainder_loop(function);
  std::vector<double> runs_of_loop(tree.loops.size());
  weights.runs.resize(graph.blocks.size());
  for (const BlockIndex block : llvm::reverse(graph.postorder)) {
    const std::optional<LoopIndex> index = tree.innermost[block];
    if (tree.headed_by(block)) {
      const Loop& loop = tree.loops[*index];
      const double guess = reached.loop_depth + loop.depth == 1 ? outer_trips : inner_trips;
      const std::optional<std::int64_t> known = weights.trips[*index];
      double trips = known ? std::max(static_cast<double>(*known), 1.0) : guess;
      if (weights.polls[*index] || (is_remainder && !known) || loop.depth > budget::loop_depth)
        trips = 1;
      runs_of_loop[*index] =
          std::min((loop.parent ? runs_of_loop[*loop.parent] : calls) * trips, most_runs);
    }
    if (!is_doomed[block]) weights.runs[block] = index ? runs_of_loop[*index] : calls;
  }
  return weights;
}

}  // namespace

std::vector<FunctionWeights> weigh_blocks(const CallTree& calls) {
  const std::size_t count = calls.functions.size();
  std::vector<std::vector<bool>> doomed(count);
  std::vector<bool> never_returns(count);
  for (std::size_t place = count; place-- > 0;) {
    doomed[place] = doomed_blocks(calls.functions[place], never_returns);
    never_returns[place] = doomed[place].front();
  }

  // A function counts as often as its busiest call, so that only loops raise a weight above 1.
  std::vector<double> called(count);
  called.front() = 1;
  std::vector<FunctionWeights> all;
  for (const auto& [place, reached] : llvm::enumerate(calls.functions)) {
    if (place != 0 && debug_kind_of(*reached.function->symbol)) called[place] = 0;
    FunctionWeights& weights =
        all.emplace_back(weigh_function(reached, called[place], doomed[place]));
    if (called[place] > 0)
      for (const BlockIndex block : blocks_of_printf(calls, reached)) weights.runs[block] = 0;
    for (const Call& call : reached.calls)
      called[call.callee] = std::max(
          called[call.callee], weights.runs[reached.function->graph.block_of(call.instruction)]);
  }
  return all;
}

}  // namespace gfxocc::machine
