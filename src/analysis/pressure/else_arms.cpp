// The compiler lays an if-else out as two ifs in a row, so the graph has a path that skips both
// arms. Nothing takes it, yet it would keep alive the old value of whatever both arms write.
//
//     if -----+       After a divergent branch, the header's first write to EXEC is an
//     first   |       `s_or_saveexec` or an `s_andn2_saveexec`: lanes that skipped the first arm
//     header <+ --+   go on into the second.
//     second      |   After a uniform branch, the header is copied into its predecessors, and its
//     join <------+   test becomes one of EXEC, at a place where EXEC cannot be 0.
#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "analysis/pressure/lane_ways.hpp"
#include "flow/dataflow.hpp"
#include "flow/function.hpp"

namespace gfxocc::machine {
namespace {

template <class Instructions>
ExecChange first_exec_change(Instructions&& instructions) {
  for (const Instruction& instruction : instructions)
    if (instruction.operation->exec != ExecChange::none) return instruction.operation->exec;
  return ExecChange::none;
}

class ElseArms {
 public:
  explicit ElseArms(const DecodedFunction& function)
      : function_(function), graph_(function.graph), ways_(graph_.blocks.size()) {}

  LaneWays find() && {
    const std::vector<bool> may_lack_lanes = may_end_without_lanes();
    for (const BlockIndex index : graph_.postorder)
      for (const auto& [edge, way] : llvm::zip(graph_.blocks[index].successors, ways_[index]))
        way.is_untaken = edge.kind == Edge::Kind::no_lanes && !may_lack_lanes[index];
    for (const BlockIndex index : graph_.postorder)
      if (graph_.blocks[index].successors.size() == 2) mark_divergent_header(index);
    return std::move(ways_);
  }

 private:
  [[nodiscard]] bool skips_for_lack_of_lanes(BlockIndex from, std::size_t side) const {
    return graph_.blocks[from].successors[side].kind != Edge::Kind::plain &&
           !ways_[from][side].is_untaken;
  }

  [[nodiscard]] std::vector<bool> may_end_without_lanes() const {
    std::vector<ExecChange> last_change;
    std::vector<BlockIndex> narrowing;
    for (const auto [index, block] : llvm::enumerate(graph_.blocks)) {
      const ExecChange change = first_exec_change(llvm::reverse(function_.instructions_of(block)));
      last_change.push_back(change);
      if (block.is_reachable && change != ExecChange::none && change != ExecChange::widens)
        narrowing.push_back(index);
    }
    std::vector<bool> may(graph_.blocks.size());
    solve(graph_, Direction::forward, narrowing, [&](BlockIndex index, Revisit revisit) {
      may[index] = true;
      const auto& edges = graph_.blocks[index].successors;
      const bool tests_exec = std::ranges::count(edges, Edge::Kind::no_lanes, &Edge::kind) != 0;
      for (const Edge& edge : edges)
        if (!may[edge.to] && last_change[edge.to] == ExecChange::none &&
            (!tests_exec || edge.kind == Edge::Kind::no_lanes))
          revisit(edge.to);
    });
    return may;
  }

  /// A branch whose condition was turned round, or that reaches far, goes through a block that
  /// only jumps. The end of a loop looks the same, but turns its lanes on again.
  [[nodiscard]] bool only_relays_a_skip(const Block& block) const {
    if (block.predecessors.size() != 1 || block.successors.size() != 1) return false;
    const BlockIndex before = block.predecessors.front();
    const Edge& way_in = graph_.blocks[before].successors.front();
    return way_in.is_real() && skips_for_lack_of_lanes(before, 0) &&
           &graph_.blocks[way_in.to] == &block &&
           std::ranges::none_of(function_.instructions_of(block),
                                [](const Instruction& instruction) {
                                  return instruction.operation->result().is_vector() ||
                                         instruction.operation->exec != ExecChange::none;
                                });
  }

  /// The header turns off the lanes that come from the first arm.
  void mark_ends_of_first_arm(BlockIndex header, std::uint8_t past_else) {
    llvm::SmallVector<LaneWay*, 4> ways_in;
    for (const BlockIndex from : graph_.blocks[header].predecessors)
      for (const auto& [edge, way] : llvm::zip(graph_.blocks[from].successors, ways_[from]))
        if (edge.to == header) ways_in.push_back(&way);
    if (std::ranges::none_of(ways_in, [](const LaneWay* way) { return way->then_by.has_value(); }))
      return;
    for (LaneWay* way : ways_in)
      if (!way->then_by) way->then_by = past_else;
  }

  void mark_divergent_header(BlockIndex index) {
    const Block& header = graph_.blocks[index];
    const ExecChange change = first_exec_change(function_.instructions_of(header));
    if (change != ExecChange::opens_else && change != ExecChange::enters_else) return;
    if (!skips_for_lack_of_lanes(index, 0) && !skips_for_lack_of_lanes(index, 1)) return;
    const std::uint8_t arm = skips_for_lack_of_lanes(index, 0) ? 1 : 0;
    for (const BlockIndex from : header.predecessors)
      for (const auto& [side, edge] : llvm::enumerate(graph_.blocks[from].successors))
        if (edge.to == index &&
            (skips_for_lack_of_lanes(from, side) || only_relays_a_skip(graph_.blocks[from])))
          ways_[from][side].then_by = arm;
    mark_ends_of_first_arm(index, 1 - arm);
  }

  const DecodedFunction& function_;
  const FlowGraph& graph_;
  LaneWays ways_;
};

}  // namespace

LaneWays find_else_arms(const DecodedFunction& function) { return ElseArms(function).find(); }

}  // namespace gfxocc::machine
