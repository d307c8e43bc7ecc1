#include "analysis/loops/loops.hpp"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "analysis/loops/counts.hpp"
#include "flow/budgets.hpp"
#include "flow/trips.hpp"
#include "model/note_code.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

// Guesses at trips that constants do not fix. An outermost loop tends to run over the problem, and
// one inside it over a tile or a row.
constexpr double outer_trips = 64;
constexpr double inner_trips = 4;

constexpr int cycles_per_instruction = 4;

/// The compiler gives the line of a loop statement to its branches: best the one that repeats it,
/// else one that leaves it.
std::size_t naming_instruction(KernelCode& code, const LoopBody& body) {
  const auto rank = [&](const BodyBlock& each) {
    const std::size_t last = each.block->end - 1;
    const bool names_it = (each.is_latch || each.is_exit) &&
                          code.function().instructions[last].operation->flow != Flow::next;
    if (!names_it) return std::tuple(false, false, false, false, std::size_t{0});
    return std::tuple(!code.lines().inherits_its_line(last), each.is_own, each.is_latch, true,
                      last);
  };
  const auto best = rank(*std::ranges::max_element(body, {}, rank));
  return std::get<3>(best) ? std::get<4>(best) : body.front().block->first;
}

/// A branch that the compiler made anew has no line, or runs on in that of the code before
/// it. Its comparison has kept the statement's, or failing that the scalar code that counts.
Position line_of(KernelCode& code, std::size_t branch) {
  const DecodedFunction& function = code.function();
  const Position own = code.point_at(branch).position;
  const std::size_t first = function.graph.blocks[code.point_at(branch).block].first;
  if (!own) return own;
  const bool tests_scc =
      function.instructions[branch].operation->opcode->condition.flag == Condition::scc;
  std::optional<Position> counted;
  for (std::size_t at = branch; at-- > first;) {
    const Operation& operation = *function.instructions[at].operation;
    const bool compares = operation.meaning().action == Action::compare &&
                          (!tests_scc || operation.unit() == ExecutionUnit::salu);
    if (!compares && (counted || operation.unit() != ExecutionUnit::salu)) continue;
    const Position line = code.point_at(at).position;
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

LoopFacts facts_of(KernelCode& code, const CallTree& calls, LoopIndex index,
                   std::optional<std::int64_t> trips) {
  const LoopBody& body = code.loop_bodies()[index];
  const Position line = line_of(code, naming_instruction(code, body));
  LoopFacts facts{.depth = code.function().graph.loop_tree.loops[index].depth,
                  .address = code.point_at(body.front().block->first).address,
                  .location = code.context.files.location_of(line),
                  .trips = trips,
                  .peak = peak_of(code.liveness(), body)};
  count_trip(code, calls, body, facts);
  return facts;
}

/// Notes the loops that are not listed, and returns a guess at the work of the heaviest.
double leave_out_loops(KernelCode& code, std::vector<Note>& notes) {
  const FlowGraph& graph = code.function().graph;
  const Loop* irreducible = nullptr;
  bool is_too_deep = false;
  double most_work = 0;
  for (const auto& [loop, body] : llvm::zip(graph.loop_tree.loops, code.loop_bodies())) {
    if (loop.is_irreducible && irreducible == nullptr) irreducible = &loop;
    if (!body.empty()) continue;
    is_too_deep = is_too_deep || loop.depth > budget::loop_depth;
    double instructions = 0;
    for (const BlockIndex block : loop.blocks)
      instructions += static_cast<double>(graph.blocks[block].end - graph.blocks[block].first);
    most_work =
        std::max(most_work, instructions * outer_trips * std::pow(inner_trips, loop.depth - 1));
  }
  if (irreducible != nullptr)
    notes.push_back(make_note(
        NoteCode::pressure_irreducible,
        formatted(
            "The flow is irreducible: the loop at {:#x} can be entered at several places. Its "
            "trip is counted from that address, and the number of its trips is unknown.",
            code.point_at(graph.blocks[irreducible->header].first).address)));
  if (is_too_deep)
    notes.push_back(
        make_note(NoteCode::pressure_deep_loops,
                  formatted("Loops at a depth above {} are not listed.", budget::loop_depth)));
  return most_work;
}

std::optional<int> main_loop_of(const std::vector<LoopFacts>& loops, double unlisted_work) {
  const std::vector<double> runs = guess_runs(loops);
  std::optional<int> main;
  double most_work = unlisted_work;
  for (const auto& [index, loop] : llvm::enumerate(loops)) {
    const double matrix_work = loop.most.matrix_cycles.value_or(0) / double{cycles_per_instruction};
    const double work = runs[index] * (loop.most.instructions + matrix_work);
    if (work <= most_work) continue;
    most_work = work;
    main = static_cast<int>(index);
  }
  return main;
}

}  // namespace

std::vector<double> guess_runs(const std::vector<LoopFacts>& loops) {
  std::vector<double> runs(loops.size(), 1);
  for (std::size_t index = 0; index < loops.size(); ++index) {
    for (std::optional around = static_cast<int>(index); around; around = loops[*around].parent) {
      const LoopFacts& loop = loops[*around];
      const double guess = loop.parent ? inner_trips : outer_trips;
      runs[index] *= loop.trips ? static_cast<double>(*loop.trips) : guess;
    }
  }
  return runs;
}

void describe_loops(KernelCode& code, const CallTree& calls, Pressure& result,
                    std::vector<Note>& notes) {
  const FlowGraph& graph = code.function().graph;
  const LoopTree& tree = graph.loop_tree;
  std::vector<LoopIndex> listed;
  for (LoopIndex index = 0; index < tree.loops.size(); ++index)
    if (!code.loop_bodies()[index].empty()) listed.push_back(index);
  const auto trips = count_trips(code.function(), code.loop_bodies());
  result.loops.reserve(listed.size());
  for (const LoopIndex index : listed) {
    LoopFacts& facts = result.loops.emplace_back(facts_of(code, calls, index, trips[index]));
    if (const auto parent = tree.loops[index].parent)
      facts.parent = static_cast<int>(std::ranges::lower_bound(listed, *parent) - listed.begin());
  }

  const std::optional<int> main = main_loop_of(result.loops, leave_out_loops(code, notes));
  if (!main) return;
  result.loops[*main].main = true;
  result.headline.main_loop = main;
  result.headline.peak_is_elsewhere =
      result.loops[*main].peak.total_vgprs < result.peak.total_vgprs &&
      !is_inside(tree, graph.block_of(code.liveness().peak_at), listed[*main]);
}

}  // namespace gfxocc::machine
