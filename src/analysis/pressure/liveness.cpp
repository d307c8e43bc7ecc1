// Ordinary backward dataflow, except that a block has a live-in set for each way out of it, since
// some edges are known to go on by one way only.
//
// A value that only some paths define looks live on the others, back to the entry. A forward pass
// finds what may have been written, and only that counts.
#include "analysis/pressure/liveness.hpp"

#include <llvm/ADT/DenseSet.h>

#include <queue>
#include <tuple>

#include "flow/budgets.hpp"
#include "flow/dataflow.hpp"

namespace gfxocc::machine {
namespace {

/// A set that keeps its counts, which is quicker than counting at every instruction.
class CountedSet {
 public:
  explicit CountedSet(const RegisterSet& set) : set(set), counts(set.count()) {}

  LLVM_ATTRIBUTE_ALWAYS_INLINE void add(int at, Halves halves) {
    count_of(at) += halves != no_half && !set.has(at) ? 1 : 0;
    set.add(range_of(at, 1, halves));
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void remove(int at, Halves halves) {
    const Halves had = set.halves_of(at);
    count_of(at) -= had != no_half && (had & ~halves) == 0 ? 1 : 0;
    set.remove(range_of(at, 1, halves));
  }

  RegisterSet set;
  Registers counts;

 private:
  int& count_of(int at) {
    return at < first_agpr ? counts.vgprs : (at < first_sgpr ? counts.agprs : counts.sgprs);
  }
};

template <class Visit>
void each_register(llvm::ArrayRef<RegisterRange> ranges, Visit visit) {
  for (const RegisterRange& range : ranges)
    for (int at = range.first; at < range.end(); ++at) visit(at, range.halves);
}

void end_lives(RegisterSet& live, const Operation& operation) {
  if (operation.keeps_old_value) return;
  for (const RegisterRange& written : operation.writes) live.remove(written);
}

/// Empty unless the instruction has an upper addend, and something reads what comes of it.
RegisterRange needed_addend(const RegisterSet& live_after, const Operation& operation) {
  if (operation.upper_addend.count == 0) return {};
  const auto is_read = [&](const RegisterRange& range) { return live_after.has(range.end() - 1); };
  return std::ranges::any_of(operation.writes, is_read) ? operation.upper_addend : RegisterRange();
}

}  // namespace

RegisterSet LiveSets::occupied() const {
  const RegisterSet files = fuller_after();
  return (after & files) | (before - files);
}

RegisterSet LiveSets::fuller_after() const {
  RegisterSet files;
  if (count_after.vgprs > count_before.vgprs) files |= all_vgprs;
  if (count_after.agprs > count_before.agprs) files |= all_agprs;
  if (count_after.sgprs > count_before.sgprs) files |= all_sgprs;
  return files;
}

Liveness::Liveness(Operations operations, const DecodedFunction& function,
                   const RegisterSet& set_at_entry)
    : operations_(operations),
      graph_(function.graph),
      ways_(with_flag_tests(function, find_else_arms(function))),
      written_by_(graph_.blocks.size()),
      written_in_(graph_.blocks.size()),
      live_in_(graph_.blocks.size()) {
  solve_written(set_at_entry);
  find_reused();
  solve_live();
}

void Liveness::solve_written(const RegisterSet& set_at_entry) {
  for (const BlockIndex entry : graph_.entries)
    if (graph_.blocks[entry].predecessors.empty()) written_in_[entry] = all_registers;
  written_in_.front() = set_at_entry;

  for (const BlockIndex index : graph_.postorder)
    for (std::size_t at = graph_.blocks[index].first; at < graph_.blocks[index].end; ++at)
      for (const RegisterRange& range : operations_[at]->writes) written_by_[index].add(range);

  solve(graph_, Direction::forward, [&](BlockIndex index, Revisit revisit) {
    const RegisterSet written = written_in_[index] | written_by_[index];
    for (const Edge& edge : graph_.blocks[index].successors)
      if (written_in_[edge.to].grow(written)) revisit(edge.to);
  });
}

RegisterSet Liveness::all_written() const {
  RegisterSet all;
  for (const RegisterSet& each : written_by_) all |= each;
  return all;
}

// The compiler keeps a register even for a path that no lane takes, unless it has seen through the
// path. A write in the arms before is the only sign of that: either the first arm uses a register
// in which the lanes of the second keep a value, or it makes a value that is undefined without it.
void Liveness::find_reused() {
  for (const BlockIndex index : graph_.postorder)
    for (const auto& [edge, way] : llvm::zip(graph_.blocks[index].successors, ways_[index]))
      if (way.then_by || way.is_untaken) reused_.try_emplace(edge.to);
  if (reused_.empty()) return;

  RegisterSet across_lanes;  // These hold spilled SGPRs, whichever lanes are on.
  for (const BlockIndex index : graph_.postorder) {
    const Block& block = graph_.blocks[index];
    for (const Operation* each : operations_.subspan(block.first, block.end - block.first))
      if (each->kind() == OpcodeClass::write_lane) across_lanes.add(each->result());
  }

  // Back from each header, until the paths are one. Where the budget ends, more stays live.
  std::size_t steps = budget::else_arm_steps * graph_.blocks.size();
  for (auto& [target, written] : reused_) {
    BlockIndex header = target;
    // A branch may reach the join through a block of copies, or one that only jumps.
    if (const Block& block = graph_.blocks[target];
        block.predecessors.size() == 1 && block.successors.size() == 1)
      header = block.successors.front().to;
    llvm::SmallDenseSet<BlockIndex, 32> seen{header};
    std::priority_queue<BlockIndex, BlockList, std::greater<>> waiting;
    for (BlockIndex index = header; !is_over_budget_;) {
      is_over_budget_ = graph_.blocks[index].predecessors.size() >= steps;
      steps -= graph_.blocks[index].predecessors.size();
      for (const BlockIndex from : graph_.blocks[index].predecessors)
        if (seen.insert(from).second) waiting.push(graph_.blocks[from].postorder_place);
      if (waiting.size() <= 1) break;
      index = graph_.postorder[waiting.top()];
      written |= written_by_[index];
      waiting.pop();
    }
    written = written.whole() - across_lanes;
  }
}

void Liveness::solve_live() {
  solve(graph_, Direction::backward, [&](BlockIndex index, Revisit revisit) {
    const Block& block = graph_.blocks[index];
    bool grew = false;
    if (block.successors.size() == 2 && reused_.contains(index)) {
      for (std::size_t side = 0; side < 2; ++side)
        grew |= live_in_[index].at(side).grow(live_before(block, live_on(index, side)));
    } else {
      grew = live_in_[index][0].grow(live_before(block, live_after(index)));
    }
    if (grew) std::ranges::for_each(block.predecessors, revisit);
  });
}

RegisterSet Liveness::live_at(BlockIndex index) const {
  return live_in_[index][0] | live_in_[index][1];
}

RegisterSet Liveness::live_after(BlockIndex index) const {
  RegisterSet live;
  for (std::size_t side = 0; side < graph_.blocks[index].successors.size(); ++side)
    live |= live_on(index, side);
  return live;
}

RegisterSet Liveness::live_on(BlockIndex from, std::size_t side) const {
  const Edge& edge = graph_.blocks[from].successors[side];
  const LaneWay& way = ways_[from].at(side);
  RegisterSet live = live_at(edge.to);
  if (way.is_untaken) return live - reused_.at(edge.to);
  // A test of EXEC parts the lanes, but the wave's SGPRs may go either way.
  if (way.then_by)
    live = live_in_[edge.to].at(*way.then_by) | (live - reused_.at(edge.to)) | (live & all_sgprs);
  return edge.kind == Edge::Kind::masked ? live - all_sgprs : live;
}

RegisterSet Liveness::live_before(const Block& block, RegisterSet live) const {
  for (std::size_t at = block.end; at-- > block.first;) {
    const Operation& operation = *operations_[at];
    const RegisterRange addend = needed_addend(live, operation);
    end_lives(live, operation);
    live.add(addend);
    for (const RegisterRange& read : operation.reads) live.add(read);
  }
  return live;
}

void Liveness::walk(BlockIndex index, llvm::function_ref<void(const LiveSets&)> visit) const {
  const Block& block = graph_.blocks[index];
  RegisterSet written = written_in_[index];
  llvm::SmallVector<std::pair<std::size_t, RegisterRange>, 32> first_writes;
  const bool writes_anew = !(written_by_[index] - written).empty();
  for (std::size_t at = block.first; writes_anew && at < block.end; ++at) {
    each_register(operations_[at]->writes, [&](int each, Halves halves) {
      const auto fresh = static_cast<Halves>(halves & ~written.halves_of(each));
      if (fresh == no_half) return;
      first_writes.emplace_back(at, range_of(each, 1, fresh));
      written.add(first_writes.back().second);
    });
  }

  CountedSet live(live_after(index) & written);
  const auto add_read = [&](int each, Halves halves) {
    live.add(each, static_cast<Halves>(halves & written.halves_of(each)));
  };
  for (std::size_t at = block.end; at-- > block.first;) {
    const Operation& operation = *operations_[at];
    CountedSet after = live;
    // What a callee writes is not all occupied at once.
    if (operation.flow == Flow::next)
      each_register(operation.writes, [&](int each, Halves halves) { after.add(each, halves); });
    const RegisterRange addend = needed_addend(live.set, operation);
    if (!operation.keeps_old_value)
      each_register(operation.writes, [&](int each, Halves halves) { live.remove(each, halves); });
    for (; !first_writes.empty() && first_writes.back().first == at; first_writes.pop_back()) {
      const RegisterRange first = first_writes.back().second;
      written.remove(first);
      live.remove(first.first, first.halves);
    }
    each_register(operation.reads, add_read);
    each_register(addend, add_read);
    visit({at, live.set, after.set, live.counts, after.counts});
  }
}

std::vector<std::optional<std::size_t>> find_writers(Operations operations, const FlowGraph& graph,
                                                     BlockIndex block, std::size_t end,
                                                     const RegisterSet& wanted) {
  std::vector<std::optional<std::size_t>> writers(wanted.vector_end());
  std::vector<std::tuple<int, bool, std::size_t>> ranks(writers.size());
  std::vector<RegisterSet> wanted_out(graph.blocks.size());

  const auto search = [&](const Block& in, std::size_t from, RegisterSet sought, Revisit revisit) {
    if (sought.empty()) return;
    for (std::size_t at = from; at-- > in.first;) {
      for (const RegisterRange& range : operations[at]->writes) {
        if (!sought.overlaps(range)) continue;
        for (int each = range.first; each < range.end(); ++each) {
          if ((sought.halves_of(each) & range.halves) == 0) continue;
          const std::tuple rank(in.loop_depth, at < end, at);
          if (!writers[each] || rank > ranks[each])
            std::tie(writers[each], ranks[each]) = std::pair(at, rank);
        }
        sought.remove(range);
      }
    }
    for (const BlockIndex predecessor : in.predecessors)
      if (wanted_out[predecessor].grow(sought)) revisit(predecessor);
  };
  BlockList start;
  search(graph.blocks[block], end, wanted - all_sgprs,
         [&](BlockIndex before) { start.push_back(before); });
  solve(graph, Direction::backward, start, [&](BlockIndex index, Revisit revisit) {
    search(graph.blocks[index], graph.blocks[index].end, wanted_out[index], revisit);
  });
  return writers;
}

}  // namespace gfxocc::machine
