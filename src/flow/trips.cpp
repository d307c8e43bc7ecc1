// A loop has a trip count if it has one exit, which every trip passes, and that compares two words
// that start as constants and gain a constant in each trip:
//
//       s_mov_b32 s2, 0             s2 starts as 0,
//     again:
//       s_add_i32 s2, s2, 4         gains 4 in each trip,
//       s_cmp_lt_i32 s2, 64         and first fails this test in the 16th.
//       s_cbranch_scc1 again
#include "flow/trips.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "flow/scalars.hpp"

namespace gfxocc::machine {
namespace {

using enum Scalar::Kind;

/// By place in the body, whether each trip runs the block exactly once.
std::vector<bool> blocks_of_every_trip(const LoopBody& body) {
  const auto end = static_cast<BlockIndex>(body.size());
  std::vector<BlockIndex> dominator(body.size() + 1, end);
  const auto add_edge = [&](BlockIndex from, BlockIndex to) {
    for (BlockIndex other = dominator[to]; other != end && other != from;) {
      BlockIndex& later = other > from ? other : from;
      later = dominator[later];
    }
    dominator[to] = from;
  };
  for (BlockIndex place = 0; place < end; ++place) {
    if (place != 0 && dominator[place] == end) continue;
    for (const BlockIndex next : body[place].next)
      if (next > place) add_edge(place, next);
    if (body[place].is_latch) add_edge(place, end);
  }
  std::vector<bool> is_passed(body.size());
  for (BlockIndex place = dominator[end]; place != end; place = dominator[place])
    is_passed[place] = body[place].is_own;
  return is_passed;
}

RegisterSet written_by_inner_loops(const DecodedFunction& function, const LoopBody& body) {
  RegisterSet written;
  for (const BodyBlock& each : body) {
    if (each.is_own) continue;
    for (const Instruction& instruction : function.instructions_of(*each.block))
      for (const RegisterRange& range : instruction.operation->writes)
        if (range.is_scalar()) written.add(range);
  }
  return written;
}

/// The constants with which a function enters its loops. Most loops never ask for them.
class FirstValues {
 public:
  explicit FirstValues(const DecodedFunction& function) : function_(function) {}

  /// The constant that an SGPR holds on every way into a loop.
  std::optional<std::int64_t> of(const Loop& loop, int sgpr) {
    const FlowGraph& graph = function_.graph;
    if (llvm::is_contained(graph.entries, loop.header)) return std::nullopt;
    if (at_end_.empty()) at_end_ = propagate_scalars(function_);
    std::optional<std::int64_t> first;
    for (const BlockIndex block : graph.blocks[loop.header].predecessors) {
      if (std::ranges::binary_search(loop.latches, block)) continue;
      const auto value = at_end_[block] ? at_end_[block]->in(sgpr) : std::nullopt;
      if (!value || value != Scalar{first.value_or(value->number)}) return std::nullopt;
      first = value->number;
    }
    return first;
  }

 private:
  const DecodedFunction& function_;
  std::vector<std::optional<Scalars>> at_end_;
};

/// A number that is `first` in the first trip, and gains `step` in each.
struct Series {
  std::int64_t first = 0;
  std::int64_t step = 0;
};

class TripCounter {
 public:
  TripCounter(const Loop& loop, FirstValues& first_values, const Scalars& at_end)
      : loop_(loop), first_values_(first_values), at_end_(at_end) {}

  /// The number of trips that pass before the first in which the comparison holds.
  [[nodiscard]] std::optional<std::int64_t> trips_before(const ScalarComparison& exit) const {
    const auto left = series_of(exit, 0);
    const auto right = left ? series_of(exit, 1) : std::nullopt;
    if (!right) return std::nullopt;
    const bool is_equality = exit.relation == equal || exit.relation == opposite(equal);
    Series gap{left->first - right->first, left->step - right->step};
    // Words that are only tested for equality may wrap round on their way.
    if (is_equality && !exit.upper_words)
      gap.first = gap.step > 0 ? -std::int64_t{static_cast<std::uint32_t>(-gap.first)}
                               : std::int64_t{static_cast<std::uint32_t>(gap.first)};
    const auto trips = first_time(exit.relation, gap);
    if (!trips || is_equality) return trips;
    const auto wraps = [&](const Series& side) {
      const std::int64_t last = side.first + (side.step * *trips);
      return exit.is_signed ? !llvm::isInt<32>(last) : !llvm::isUInt<32>(last);
    };
    return wraps(*left) || wraps(*right) ? std::nullopt : trips;
  }

 private:
  /// When a series first stands in this relation to 0.
  static std::optional<std::int64_t> first_time(unsigned relation, Series gap) {
    if (gap.step == 0 || !llvm::isInt<32>(gap.step)) return std::nullopt;
    if (relation == opposite(equal)) return gap.first != 0 ? 0 : 1;
    if (relation == equal) {
      const std::int64_t trips = -gap.first / gap.step;
      return trips >= 0 && gap.first % gap.step == 0 ? std::optional(trips) : std::nullopt;
    }
    if ((relation & less) != 0) gap = {-gap.first, -gap.step};
    const std::int64_t lacking = ((relation & equal) == 0 ? 1 : 0) - gap.first;
    if (lacking <= 0) return 0;
    return gap.step > 0 ? std::optional((lacking + gap.step - 1) / gap.step) : std::nullopt;
  }

  [[nodiscard]] std::optional<Series> series_of(const Scalar& term) const {
    if (term.kind == constant) return Series{term.number};
    const std::optional<Scalar> next = at_end_.in(term.base);
    if (term.kind != relative || !next || next->kind != relative || next->base != term.base)
      return std::nullopt;
    const auto first = first_values_.of(loop_, term.base);
    return first ? std::optional(Series{*first + term.number, next->number}) : std::nullopt;
  }

  [[nodiscard]] std::optional<Series> series_of(const ScalarComparison& exit, int side) const {
    const Scalar& lower = exit.sides.at(side);
    std::optional<Series> series = series_of(lower);
    if (!series) return std::nullopt;
    if (exit.upper_words)
      return is_sign_of(exit.upper_words->at(side), lower, *series) ? series : std::nullopt;
    const auto bits = static_cast<std::uint32_t>(series->first);
    series->first = exit.is_signed ? std::int64_t{static_cast<std::int32_t>(bits)} : bits;
    return series;
  }

  /// Whether an upper word makes a 64-bit number that is the same series as its lower word.
  [[nodiscard]] bool is_sign_of(const Scalar& upper, const Scalar& lower,
                                const Series& series) const {
    if (series.step == 0) {
      const auto word = series_of(upper);
      return word && word->step == 0 && word->first == (series.first < 0 ? -1 : 0);
    }
    return upper.base == lower.base + 1 && upper.number == lower.number &&
           (upper.kind == relative_high || upper.number == 0) &&
           at_end_.in(upper.base) == Scalar{series.step, relative_high, upper.base} &&
           first_values_.of(loop_, upper.base) == (series.first < lower.number ? -1 : 0);
  }

  const Loop& loop_;
  FirstValues& first_values_;
  const Scalars& at_end_;
};

std::optional<std::int64_t> trips_of(const DecodedFunction& function, LoopIndex loop,
                                     const LoopBody& body, FirstValues& first_values) {
  const LoopTree& tree = function.graph.loop_tree;
  // A side entry skips a part of a trip, and may bring other values.
  const auto has_side_entry = [&](const BodyBlock& each) {
    return tree.loops[*tree.innermost[each.index]].is_irreducible;
  };
  if (llvm::any_of(body, has_side_entry)) return std::nullopt;
  if (std::ranges::count(body, true, &BodyBlock::is_exit) != 1) return std::nullopt;
  const BodyBlock& exit = *std::ranges::find(body, true, &BodyBlock::is_exit);
  const Operation& branch = *function.instructions[exit.block->end - 1].operation;
  if (branch.flow != Flow::branch || exit.block->successors.size() != 2) return std::nullopt;
  const std::vector<bool> is_passed = blocks_of_every_trip(body);
  if (!is_passed[&exit - body.data()]) return std::nullopt;

  const RegisterSet written_inside = written_by_inner_loops(function, body);
  Scalars trip = Scalars::at_start_of_trip(*function.object);
  std::optional<ScalarComparison> leaves;
  std::int64_t before_less_after = 0;  // Instructions, around the exit.
  for (const auto& [each, passed] : llvm::zip(body, is_passed)) {
    for (const Instruction& instruction : function.instructions_of(*each.block)) {
      if (passed)
        trip.execute(instruction);
      else
        trip.forget_results(*instruction.operation);
    }
    // The rest of an inner loop can stand behind what follows it.
    if (!each.is_own) trip.forget(written_inside);
    before_less_after += std::ssize(function.instructions_of(*each.block)) * (leaves ? -1 : 1);
    if (&each != &exit) continue;
    leaves = trip.condition_of(branch);
    if (!leaves) return std::nullopt;
  }
  if (is_inside(tree, exit.block->successors[1].to, loop))
    leaves->relation = opposite(leaves->relation);
  const auto whole_trips = TripCounter(tree.loops[loop], first_values, trip).trips_before(*leaves);
  if (!whole_trips) return std::nullopt;
  // The last trip ends at the exit, and counts if that is most of the way.
  return *whole_trips + (before_less_after > 0 ? 1 : 0);
}

}  // namespace

std::vector<std::optional<std::int64_t>> count_trips(const DecodedFunction& function,
                                                     std::span<const LoopBody> bodies) {
  FirstValues first_values(function);
  std::vector<std::optional<std::int64_t>> trips;
  trips.reserve(bodies.size());
  for (LoopIndex loop = 0; loop < bodies.size(); ++loop)
    trips.push_back(trips_of(function, loop, bodies[loop], first_values));
  return trips;
}

}  // namespace gfxocc::machine
