// Routes are planned from the inside out: callees before their callers, and inner loops before the
// loops around them. In a route an inner loop is a single stop, so each is a longest path through a
// graph without cycles.
#include "analysis/waits/path.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/budgets.hpp"
#include "isa/matrix_cycles.hpp"
#include "support/format.hpp"
#include "support/ranking.hpp"

namespace gfxocc::machine {
namespace {

struct Extent {
  double steps = 0;
  double work = 0;
  double own_work = 0;  ///< Without the inner loops that are regions of their own.

  void add(const Extent& other, double times = 1) {
    steps += other.steps * times;
    work += other.work * times;
    own_work += other.own_work * times;
  }
};

struct Route {
  std::vector<BlockIndex> stops;  ///< The region's own blocks, and the headers of inner loops.
  Extent extent;
  bool has_choices = false;
  /// How often it stands in the path around it, if that path has all its runs; else 0.
  std::int64_t repeats = 0;
};

struct FunctionRoutes {
  Route whole;
  std::vector<Route> loops;
  /// By block, the innermost of its loops that is not nested too deep to have a route.
  std::vector<std::optional<LoopIndex>> innermost;

  /// The loop directly inside `outer` that holds a block of it.
  [[nodiscard]] std::optional<LoopIndex> inner_loop(const LoopTree& tree,
                                                    std::optional<LoopIndex> outer,
                                                    BlockIndex block) const {
    std::optional<LoopIndex> loop = innermost[block];
    while (loop && tree.loops[*loop].parent != outer) loop = tree.loops[*loop].parent;
    return loop;
  }
};

using Routes = std::vector<FunctionRoutes>;

const Route& route_of(const Routes& routes, Region region) {
  const FunctionRoutes& own = routes[region.function];
  return region.loop ? own.loops[*region.loop] : own.whole;
}

std::span<const Call> calls_in(const ReachedFunction& reached, const Block& block) {
  const auto from = [&](std::size_t at) {
    return std::ranges::lower_bound(reached.calls, at, {}, &Call::instruction);
  };
  return {from(block.first), from(block.end)};
}

class RoutePlanner {
 public:
  RoutePlanner(KernelCode& code, FunctionIndex index, Routes& routes)
      : code_(code),
        reached_(code.calls().functions[index]),
        graph_(reached_.function->graph),
        weights_(code.weights(index)),
        routes_(routes),
        own_(routes[index]),
        ways_(graph_.blocks.size()) {}

  void plan_all() {
    const LoopTree& tree = graph_.loop_tree;
    own_.loops.resize(tree.loops.size());
    own_.innermost.resize(graph_.blocks.size());
    for (const auto& [loop, body] : llvm::enumerate(weights_.bodies))
      for (const BodyBlock& each : body) {
        std::optional<LoopIndex>& known = own_.innermost[each.index];
        if (!known || tree.loops[*known].depth < tree.loops[loop].depth) known = loop;
      }
    for (const BlockIndex block : graph_.postorder) {
      const std::optional<LoopIndex> loop = tree.headed_by(block);
      if (!loop || weights_.bodies[*loop].empty()) continue;
      std::vector<BlockIndex> blocks;
      for (const BodyBlock& each : weights_.bodies[*loop]) blocks.push_back(each.index);
      own_.loops[*loop] = plan(loop, blocks, weights_.trips[*loop].value_or(0));
    }
    own_.whole = plan(std::nullopt, {graph_.postorder.rbegin(), graph_.postorder.rend()}, 1);
  }

 private:
  /// The best way to the start of a stop.
  struct Way {
    std::optional<double> score;
    BlockIndex from = 0;
    Extent own;  ///< Of the stop itself.
  };

  /// `blocks` are in reverse postorder.
  Route plan(std::optional<LoopIndex> loop, const std::vector<BlockIndex>& blocks,
             std::int64_t trips) {
    const BlockIndex first = graph_.loop_tree.start_of(loop);
    for (const BlockIndex block : blocks) ways_[block] = {};
    ways_[first].score = 0;

    Route route;
    BlockIndex last = first;
    std::tuple<bool, bool, double> best_end{false, false, 0};
    for (const BlockIndex block : blocks) {
      const BlockIndex stop = stop_of(loop, block);
      if (!ways_[stop].score) continue;
      if (stop == block) ways_[stop].own = extent_of(loop, stop);
      const double score = *ways_[stop].score + (ways_[stop].own.work * appeal(stop, first));
      bool ends_trip = !loop && graph_.blocks[block].successors.empty();
      for (const Edge& edge : graph_.blocks[block].successors) {
        if (!edge.is_real() || !lies_in(loop, edge.to)) continue;
        ends_trip = ends_trip || (loop && edge.to == first);
        const BlockIndex next = stop_of(loop, edge.to);
        if (graph_.blocks[next].postorder_place >= graph_.blocks[stop].postorder_place) continue;
        Way& way = ways_[next];
        route.has_choices = route.has_choices || (way.score && way.from != stop);
        if (way.score < score) way = {score, stop, way.own};
      }
      if (const std::tuple end(ends_trip, weights_.runs[stop] > 0, score); end > best_end)
        std::tie(best_end, last) = std::pair(end, stop);
    }

    for (BlockIndex stop = last;; stop = ways_[stop].from) {
      route.stops.push_back(stop);
      route.extent.add(ways_[stop].own);
      if (stop == first) break;
    }
    std::ranges::reverse(route.stops);
    if (static_cast<double>(trips) * route.extent.steps <= budget::repeated_steps)
      route.repeats = trips;
    return route;
  }

  [[nodiscard]] bool lies_in(std::optional<LoopIndex> loop, BlockIndex block) const {
    return own_.innermost[block] == loop || own_.inner_loop(graph_.loop_tree, loop, block);
  }

  [[nodiscard]] BlockIndex stop_of(std::optional<LoopIndex> loop, BlockIndex block) const {
    const std::optional<LoopIndex> inner = own_.inner_loop(graph_.loop_tree, loop, block);
    return inner ? graph_.loop_tree.loops[*inner].header : block;
  }

  /// From 1 for a block that runs in every trip, to -1 for one that never does.
  [[nodiscard]] double appeal(BlockIndex block, BlockIndex first) const {
    const double trips = weights_.runs[first];
    return weights_.runs[block] >= trips ? 1 : (2 * weights_.runs[block] / trips) - 1;
  }

  [[nodiscard]] Extent extent_of(std::optional<LoopIndex> loop, BlockIndex stop) const {
    constexpr double cycles_per_instruction = 4;
    Extent extent;
    if (const std::optional<LoopIndex> inner = own_.inner_loop(graph_.loop_tree, loop, stop)) {
      const Route& route = own_.loops[*inner];
      extent.add(route.extent, std::max(static_cast<double>(route.repeats), 1.0));
      if (route.repeats == 0 && !weights_.polls[*inner]) extent.own_work = 0;
      return extent;
    }
    for (const Instruction& each : reached_.function->instructions_of(graph_.blocks[stop])) {
      const bool is_matrix = each.operation->unit() == ExecutionUnit::matrix;
      const int cycles =
          is_matrix ? matrix_cycles(*each.operation, *code_.kernel.compiled_for).value_or(0) : 0;
      const double work = 1 + (cycles / cycles_per_instruction);
      extent.add({1, work, work});
    }
    for (const Call& call : calls_in(reached_, graph_.blocks[stop]))
      if (const Route& callee = routes_[call.callee].whole; callee.repeats > 0)
        extent.add(callee.extent);
    return extent;
  }

  KernelCode& code_;
  const ReachedFunction& reached_;
  const FlowGraph& graph_;
  const FunctionWeights& weights_;
  const Routes& routes_;
  FunctionRoutes& own_;
  std::vector<Way> ways_;  ///< By block.
};

Routes plan_routes(KernelCode& code) {
  Routes routes(code.calls().functions.size());
  for (FunctionIndex index = routes.size(); index-- > 0;)
    RoutePlanner(code, index, routes).plan_all();
  return routes;
}

class PathWriter {
 public:
  explicit PathWriter(KernelCode& code) : code_(code), routes_(code.ask<plan_routes>()) {}

  Path write(Region region) && {
    path_.region = region;
    follow(region);
    return std::move(path_);
  }

 private:
  void follow(Region region) {
    const Route& route = route_of(routes_, region);
    path_.has_choices = path_.has_choices || route.has_choices;
    const LoopTree& tree = code_.function(region.function).graph.loop_tree;
    for (const BlockIndex stop : route.stops) {
      if (const std::optional<LoopIndex> inner =
              routes_[region.function].inner_loop(tree, region.loop, stop))
        add_loop({region.function, inner});
      else
        add_block(region.function, stop);
    }
  }

  void add_loop(Region loop) {
    const std::int64_t repeats = route_of(routes_, loop).repeats;
    const bool is_whole = repeats > 0 && has_room();
    (is_whole ? path_.repeats_loops : path_.has_open_loops) = true;
    for (std::int64_t trip = 0; trip < (is_whole ? repeats : 1); ++trip) follow(loop);
  }

  void add_block(FunctionIndex index, BlockIndex number) {
    const ReachedFunction& reached = code_.calls().functions[index];
    const Block& block = reached.function->graph.blocks[number];
    std::span<const Call> calls = calls_in(reached, block);
    for (std::size_t at = block.first; at < block.end; ++at) {
      const Instruction& instruction = reached.function->instructions[at];
      path_.steps.push_back({&instruction, index, at});
      if (calls.empty() || calls.front().instruction != at) {
        path_.has_open_calls = path_.has_open_calls || instruction.operation->flow == Flow::call;
        continue;
      }
      if (routes_[calls.front().callee].whole.repeats > 0 && has_room())
        follow({calls.front().callee});
      else
        path_.has_open_calls = true;
      calls = calls.subspan(1);
    }
  }

  bool has_room() {
    if (path_.steps.size() < budget::path_steps) return true;
    code_.note(NoteCode::budget_reached,
               formatted("A trip has over {} instructions. In the rest of it, the estimate of "
                         "cycles leaves out callees, and counts each inner loop once.",
                         budget::path_steps));
    return false;
  }

  KernelCode& code_;
  const Routes& routes_;
  Path path_;
};

}  // namespace

Path path_through(KernelCode& code, Region region) { return PathWriter(code).write(region); }

std::vector<RegionWeight> weigh_regions(KernelCode& code) {
  const Routes& routes = code.ask<plan_routes>();
  std::vector<RegionWeight> regions;
  const auto add = [&](Region region, double runs, double runs_around) {
    const Extent& extent = route_of(routes, region).extent;
    if (runs > runs_around)
      regions.push_back(
          {region, runs - runs_around, runs * extent.own_work, std::size_t(extent.steps)});
  };
  add({}, 1, 0);
  for (FunctionIndex index = 0; index < routes.size(); ++index) {
    const FlowGraph& graph = code.function(index).graph;
    const std::vector<double>& runs = code.weights(index).runs;
    const double calls = code.weights(index).calls;
    if (index != the_kernel && routes[index].whole.repeats == 0) add({index}, calls, 0);
    for (const auto& [number, loop] : llvm::enumerate(graph.loop_tree.loops)) {
      const Route& route = routes[index].loops[number];
      if (route.stops.empty() || route.repeats > 0) continue;
      add({index, number}, runs[loop.header],
          loop.parent ? runs[graph.loop_tree.start_of(loop.parent)] : calls);
    }
  }
  sort_greatest_first(regions, &RegionWeight::work);
  return regions;
}

}  // namespace gfxocc::machine
