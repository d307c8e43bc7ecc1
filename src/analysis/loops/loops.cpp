#include "analysis/loops/loops.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/loops/counts.hpp"
#include "analysis/pressure/function_liveness.hpp"
#include "flow/budgets.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

constexpr int cycles_per_instruction = 4;

/// The compiler gives the line of a loop statement to its branches: best the one that repeats it,
/// else one that leaves it.
std::size_t naming_instruction(KernelCode& code, FunctionIndex index, const LoopBody& body) {
  const auto rank = [&](const BodyBlock& each) {
    const std::size_t last = each.block->end - 1;
    const bool names_it = (each.is_latch || each.is_exit) &&
                          code.function(index).instructions[last].operation->flow != Flow::next;
    if (!names_it) return std::tuple(false, false, false, false, std::size_t{0});
    return std::tuple(!code.lines(index).inherits_its_line(last), each.is_own, each.is_latch, true,
                      last);
  };
  const auto best = rank(*std::ranges::max_element(body, {}, rank));
  return std::get<3>(best) ? std::get<4>(best) : body.front().block->first;
}

/// A branch that the compiler made anew has no line, or runs on in that of the code before
/// it. Its comparison has kept the statement's, or failing that the scalar code that counts.
Position line_of(KernelCode& code, FunctionIndex index, std::size_t branch) {
  const DecodedFunction& function = code.function(index);
  const Position own = code.point_at(branch, index).position;
  const std::size_t first = function.graph.blocks[code.point_at(branch, index).block].first;
  if (!own) return own;
  const bool tests_scc =
      function.instructions[branch].operation->opcode->condition.flag == Condition::scc;
  std::optional<Position> counted;
  for (std::size_t at = branch; at-- > first;) {
    const Operation& operation = *function.instructions[at].operation;
    const bool compares = operation.meaning().action == Action::compare &&
                          (!tests_scc || operation.unit() == ExecutionUnit::salu);
    if (!compares && (counted || operation.unit() != ExecutionUnit::salu)) continue;
    const Position line = code.point_at(at, index).position;
    if (line.file != own.file || line.line > own.line) continue;
    if (compares && (tests_scc || !counted)) return line;
    if (!counted) counted = line;
  }
  return counted.value_or(own);
}

LoopPeak peak_of(const FunctionLiveness& analysed, const LoopBody& body) {
  LoopPeak peak;
  for (const BodyBlock& each : body) {
    for (std::size_t at = each.block->first; each.is_own && at < each.block->end; ++at) {
      peak.total_vgprs = std::max(peak.total_vgprs, analysed.live[at].total_vgprs);
      peak.sgprs = std::max(peak.sgprs, analysed.live[at].sgprs);
    }
  }
  return peak;
}

LoopFacts facts_of(KernelCode& code, FunctionIndex index, LoopIndex number) {
  const Loop& loop = code.function(index).graph.loop_tree.loops[number];
  const FunctionWeights& weights = code.weights(index);
  const LoopBody& body = weights.bodies[number];
  const Position line = line_of(code, index, naming_instruction(code, index, body));
  LoopFacts facts{.depth = code.calls().functions[index].loop_depth + loop.depth,
                  .address = code.point_at(body.front().block->first, index).address,
                  .location = code.context.files.location_of(line),
                  .trips = weights.trips[number],
                  .peak = peak_of(liveness_of(code, index), body),
                  .callee = code.callee_name(index),
                  .runs = weights.runs[loop.header]};
  count_trip(code, index, body, facts);
  return facts;
}

double work_of(const LoopFacts& loop) {
  const double matrix_work = loop.most.matrix_cycles.value_or(0) / double{cycles_per_instruction};
  return loop.runs * (loop.most.instructions + matrix_work);
}

class LoopLister {
 public:
  explicit LoopLister(KernelCode& code) : code_(code) {}

  Loops run() && {
    for (FunctionIndex index = 0; index < code_.calls().functions.size(); ++index) list(index);
    if (!loops_.main) return std::move(loops_);
    LoopFacts& main = loops_.all[*loops_.main];
    main.main = true;
    const FunctionLiveness& own = liveness_of(code_);
    std::optional<int> around = listed_around(the_kernel, own.peak_at);
    while (around && around != loops_.main) around = loops_.all[*around].parent;
    loops_.peak_is_elsewhere =
        !around && !main.callee && main.peak.total_vgprs < own.live[own.peak_at].total_vgprs;
    return std::move(loops_);
  }

 private:
  /// The innermost of the listed loops that an instruction lies in, or that its function is
  /// called from.
  [[nodiscard]] std::optional<int> listed_around(FunctionIndex index, std::size_t at) const {
    const FlowGraph& graph = code_.function(index).graph;
    for (auto loop = graph.loop_tree.innermost[graph.block_of(at)]; loop;
         loop = graph.loop_tree.loops[*loop].parent)
      if (places_[index][*loop]) return places_[index][*loop];
    return around_calls_[index];
  }

  void list(FunctionIndex index) {
    const ReachedFunction& reached = code_.calls().functions[index];
    around_calls_.push_back(index == the_kernel ? std::nullopt
                                                : listed_around(reached.caller, reached.called_at));
    const std::vector<Loop>& loops = reached.function->graph.loop_tree.loops;
    std::vector<std::optional<int>>& places = places_.emplace_back(loops.size());
    auto next = static_cast<int>(loops_.all.size());
    for (const auto& [loop, place] : llvm::zip(loops, places))
      if (loop.depth <= budget::loop_depth) place = next++;

    for (const auto& [number, loop] : llvm::enumerate(loops)) {
      if (!places[number]) {
        code_.note(NoteCode::pressure_deep_loops,
                   formatted("Loops at a depth above {} are not listed.", budget::loop_depth));
        continue;
      }
      LoopFacts& facts = loops_.all.emplace_back(facts_of(code_, index, number));
      facts.parent = loop.parent ? places[*loop.parent] : around_calls_[index];
      if (loop.is_irreducible && !std::exchange(is_irreducible_, true)) note_irreducible(facts);
      if (code_.weights(index).polls[number] || work_of(facts) <= most_work_) continue;
      most_work_ = work_of(facts);
      loops_.main = places[number];
    }
  }

  void note_irreducible(const LoopFacts& loop) {
    code_.note(NoteCode::pressure_irreducible,
               formatted("The flow is irreducible: the loop at {:#x} can be entered at several "
                         "places. Its trip is counted from that address, and the number of its "
                         "trips is unknown.",
                         loop.address));
  }

  KernelCode& code_;
  Loops loops_;
  std::vector<std::vector<std::optional<int>>> places_;  ///< In the list, by function and loop.
  std::vector<std::optional<int>> around_calls_;         ///< By function.
  double most_work_ = 0;
  bool is_irreducible_ = false;
};

}  // namespace

Loops describe_loops(KernelCode& code) { return LoopLister(code).run(); }

bool has_hot_loop(KernelCode& code) {
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index)
    if (std::ranges::max(code.weights(index).runs) > 1) return true;
  return false;
}

}  // namespace gfxocc::machine
