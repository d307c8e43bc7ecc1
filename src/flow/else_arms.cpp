// The compiler lays an if-else out as two ifs in a row, so the graph has a path that skips both
// arms. Nothing takes it, yet it would keep alive the old value of whatever both arms write.
//
//     if -----+       After a divergent branch, the header's first write to EXEC is an
//     first   |       `s_or_saveexec` or an `s_andn2_saveexec`: lanes that skipped the first arm
//     header <+ --+   go on into the second.
//     second      |   After a uniform branch, the header is copied into its predecessors, and its
//     join <------+   test becomes one of EXEC, at a place where EXEC cannot be 0.
#include "flow/else_arms.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "flow/dataflow.hpp"
#include "flow/function.hpp"

namespace gfxocc::machine {
namespace {

bool skips_for_lack_of_lanes(const Edge& edge) {
  return edge.kind == Edge::Kind::no_lanes || edge.kind == Edge::Kind::masked;
}

template <class Instructions>
ExecChange first_exec_change(Instructions&& instructions) {
  for (const Instruction& instruction : instructions)
    if (instruction.operation->exec != ExecChange::none) return instruction.operation->exec;
  return ExecChange::none;
}

class ElseArms {
 public:
  ElseArms(const DecodedFunction& function, FlowGraph& graph)
      : function_(function), graph_(graph) {}

  void mark() {
    const std::vector<bool> may_lack_lanes = may_end_without_lanes();
    for (const BlockIndex index : graph_.postorder)
      for (Edge& edge : graph_.blocks[index].successors)
        if (edge.kind == Edge::Kind::no_lanes && !may_lack_lanes[index])
          edge.kind = Edge::Kind::untaken;
    for (const BlockIndex index : graph_.postorder)
      if (graph_.blocks[index].successors.size() == 2) mark_divergent_header(index);
  }

 private:
  [[nodiscard]] std::span<const Instruction> code_of(const Block& block) const {
    return function_.instructions_of(block);
  }

  [[nodiscard]] std::vector<bool> may_end_without_lanes() const {
    std::vector<ExecChange> last_change;
    std::vector<BlockIndex> narrowing;
    for (const auto [index, block] : llvm::enumerate(graph_.blocks)) {
      const ExecChange change = first_exec_change(llvm::reverse(code_of(block)));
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
    const Edge& way_in = graph_.blocks[block.predecessors.front()].successors.front();
    return way_in.kind == Edge::Kind::no_lanes && &graph_.blocks[way_in.to] == &block &&
           std::ranges::none_of(code_of(block), [](const Instruction& instruction) {
             return instruction.operation->result().is_vector() ||
                    instruction.operation->exec != ExecChange::none;
           });
  }

  /// The header turns off the lanes that come from the first arm.
  void mark_ends_of_first_arm(BlockIndex header, std::uint8_t past_else) {
    llvm::SmallVector<Edge*, 4> ways_in;
    for (const BlockIndex predecessor : graph_.blocks[header].predecessors)
      for (Edge& edge : graph_.blocks[predecessor].successors)
        if (edge.to == header) ways_in.push_back(&edge);
    if (std::ranges::none_of(ways_in, [](const Edge* edge) { return edge->then_by.has_value(); }))
      return;
    for (Edge* edge : ways_in)
      if (!edge->then_by) edge->then_by = past_else;
  }

  void mark_divergent_header(BlockIndex index) {
    const Block& header = graph_.blocks[index];
    const ExecChange change = first_exec_change(code_of(header));
    if (change != ExecChange::opens_else && change != ExecChange::enters_else) return;
    if (std::ranges::none_of(header.successors, skips_for_lack_of_lanes)) return;
    const std::uint8_t arm = skips_for_lack_of_lanes(header.successors[0]) ? 1 : 0;
    for (const BlockIndex predecessor : header.predecessors) {
      Block& from = graph_.blocks[predecessor];
      for (Edge& edge : from.successors)
        if (edge.to == index && (skips_for_lack_of_lanes(edge) || only_relays_a_skip(from)))
          edge.then_by = arm;
    }
    mark_ends_of_first_arm(index, 1 - arm);
  }

  const DecodedFunction& function_;
  FlowGraph& graph_;
};

}  // namespace

void mark_else_arms(const DecodedFunction& function, FlowGraph& graph) {
  ElseArms(function, graph).mark();
}

}  // namespace gfxocc::machine
