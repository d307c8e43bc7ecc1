#include "analysis/cross_reference/cross_reference.hpp"

#include <numeric>
#include <set>

#include "analysis/cross_reference/excerpts.hpp"
#include "analysis/kernel_code.hpp"
#include "analysis/loops/loops.hpp"
#include "analysis/pressure/function_liveness.hpp"
#include "analysis/pressure/pressure.hpp"
#include "analysis/spills/moves.hpp"
#include "analysis/users_line.hpp"
#include "gfxocc/names.hpp"
#include "support/demangle.hpp"

namespace gfxocc::machine {
namespace {

void add_line(const SourceFiles& files, const Location& location, std::set<Position>& lines) {
  if (location.file) lines.insert(files.position_of(location));
}

std::set<Position> lines_with_code(const SourceFiles& files, const Pressure& pressure,
                                   const Location& definition, std::span<const InlinedCall> calls) {
  std::set<Position> lines;
  add_line(files, definition, lines);
  for (const LinePressure& line : pressure.lines) add_line(files, line.location, lines);
  for (const InlinedCall& call : calls) add_line(files, call.location, lines);
  return lines;
}

/// The lines of the kernel itself, and then those of each inlined call.
std::vector<std::set<Position>> bodies_of(KernelCode& code, const CrossReference& linked) {
  std::vector<std::set<Position>> bodies(linked.calls.size() + 1);
  const auto body_of = [&](std::optional<int> call) -> std::set<Position>& {
    return bodies[call.value_or(-1) + 1];
  };
  add_line(code.context.files, code.ask<declaration_of>(), bodies.front());
  for (const InlinedCall& call : linked.calls)
    add_line(code.context.files, call.location, body_of(call.parent));
  // An instruction without a line of its own goes on with the one before it, even past the end of
  // an inlined call. So only the first of a run tells which function a line is in.
  Position before;
  for (const auto [point, link] : llvm::zip(code.lines().points(), linked.links)) {
    if (point.position && point.position != before) body_of(link.call).insert(point.position);
    before = point.position;
  }
  return bodies;
}

void link_calls(KernelCode& code, CrossReference& result) {
  const LineMap& lines = code.lines();
  const auto address_of = [&](std::size_t at) { return code.function().instructions[at].address; };
  const std::vector<std::size_t>& instructions = lines.instructions();
  const auto first_from = [&](Address address) {
    return std::ranges::lower_bound(instructions, address, {}, address_of) - instructions.begin();
  };

  // A call comes after the one around it, and so overwrites it.
  std::vector<std::optional<int>> innermost(instructions.size());
  for (const InlinedScope& scope : code.context.debug_info.inlined_scopes_of(code.symbol)) {
    for (const auto& [first, end] : scope.ranges)
      std::fill(innermost.begin() + first_from(first), innermost.begin() + first_from(end),
                static_cast<int>(result.calls.size()));
    result.calls.push_back({scope.parent, std::string(short_name(demangled(scope.linkage_name))),
                            code.context.files.location_of(scope.call)});
  }
  for (std::size_t point = 0; point < instructions.size(); ++point)
    result.links[point].call = innermost[lines.origin_of(point)];
}

std::vector<CalledFunction> callees_of(KernelCode& code) {
  const std::vector<ReachedFunction>& functions = code.calls().functions;
  std::vector<CalledFunction> all(functions.size());
  // A function comes after all its callers, so it is known by then what leads to it.
  for (FunctionIndex index = 0; index < functions.size(); ++index) {
    CalledFunction& own = all[index];
    for (const Call& call : functions[index].calls) {
      std::set<std::size_t>& rows = all[call.callee].called_from;
      if (index != the_kernel)
        rows.insert(own.called_from.begin(), own.called_from.end());
      else if (const auto row = code.lines().point_of(call.instruction))
        rows.insert(*row);
    }
    const std::vector<ProgramPoint>& points = code.lines(index).points();
    if (index == the_kernel || points.empty()) continue;
    own.name = code.callee_name(index).str();
    own.addresses = {points.front().address, points.back().address};
    for (const SpillMove& move : code.ask<find_spill_moves>(index).moves)
      ++(own.spills.*count_of(move.kind));
  }
  std::erase_if(all, [](const CalledFunction& each) { return each.called_from.empty(); });
  return all;
}

/// For each loop of the tree, the innermost of the listed ones that it is or lies in.
std::vector<std::optional<int>> listed_loops(KernelCode& code) {
  const std::span<const LoopFacts> own = code.ask<describe_loops>().own();
  const FlowGraph& graph = code.function().graph;
  const std::vector<Loop>& loops = graph.loop_tree.loops;
  std::vector<LoopIndex> outer_first(loops.size());
  std::iota(outer_first.begin(), outer_first.end(), 0);
  std::ranges::sort(outer_first, {}, [&](LoopIndex index) { return loops[index].depth; });

  std::vector<std::optional<int>> listed(loops.size());
  for (const LoopIndex index : outer_first) {
    const std::uint64_t address = code.point_at(graph.blocks[loops[index].header].first).address;
    const auto found = std::ranges::lower_bound(own, address, {}, &LoopFacts::address);
    if (found != own.end() && found->address == address)
      listed[index] = static_cast<int>(found - own.begin());
    else if (loops[index].parent)
      listed[index] = listed[*loops[index].parent];
  }
  return listed;
}

void link_flow(KernelCode& code, std::span<InstructionLinks> links) {
  const DecodedFunction& function = code.function();
  const FlowGraph& graph = function.graph;
  const LineMap& lines = code.lines();
  const std::vector<std::optional<int>> listed = listed_loops(code);
  for (std::size_t point = 0; point < links.size(); ++point) {
    const BlockIndex block = lines.points()[point].block;
    const std::size_t at = lines.instructions()[point];
    if (const auto loop = graph.loop_tree.innermost[block]) links[point].loop = listed[*loop];
    if (at + 1 < graph.blocks[block].end) continue;
    std::vector<std::size_t>& successors = links[point].successors.emplace();
    for (const Edge& edge : graph.blocks[block].successors)
      if (const auto next = lines.point_of(graph.blocks[edge.to].first))
        successors.push_back(*next);
    if (function.instructions[at].operation->flow == Flow::next) continue;
    if (const auto target = function.index_of(function.instructions[at].target))
      links[point].target = lines.point_of(*target);
  }
}

RegisterSet whole_registers(std::span<const RegisterRange> ranges) {
  RegisterSet set;
  for (const RegisterRange& range : ranges) set.add(range_of(range.first, range.count));
  return set;
}

void link_registers(KernelCode& code, std::span<InstructionLinks> links) {
  const FunctionLiveness& analysed = liveness_of(code);
  const FlowGraph& graph = code.function().graph;
  RegisterSet above;
  std::vector<RegisterSet> live;  // Before each instruction of a block.
  std::size_t point = 0;
  for (BlockIndex index = 0; index < graph.blocks.size(); ++index) {
    const Block& block = graph.blocks[index];
    if (!block.is_reachable) continue;
    live.resize(block.end - block.first);
    analysed.liveness->walk(index, [&](const LiveSets& sets) {
      live[sets.instruction - block.first] = sets.before.whole();
    });
    for (std::size_t at = block.first; at < block.end; ++at) {
      const Operation& operation = *analysed.operations[at];
      const RegisterSet& here = live[at - block.first];
      InstructionLinks& link = links[point++];
      link.reads = whole_registers(operation.reads).text();
      link.writes = whole_registers(operation.writes).text();
      link.keeps_old_value = operation.keeps_old_value ||
                             std::ranges::any_of(operation.writes, [](const RegisterRange& range) {
                               return range.halves != both_halves;
                             });
      link.live_changes = ((here - above) | (above - here)).text();
      above = here;
    }
  }
}

}  // namespace

CrossReference cross_reference_of(KernelCode& code) {
  const Pressure& pressure = code.ask<measure_pressure>();
  CrossReference result;
  result.links.resize(pressure.instructions.size());
  link_calls(code, result);
  result.callees = callees_of(code);
  link_flow(code, result.links);
  link_registers(code, result.links);
  SourceFiles& files = code.context.files;
  add_excerpts(files, lines_with_code(files, pressure, code.ask<declaration_of>(), result.calls),
               bodies_of(code, result), result);
  return result;
}

CrossReference cross_reference_of_mir(SourceFiles& files, const Kernel& kernel) {
  CrossReference result;
  add_excerpts(files, lines_with_code(files, *kernel.pressure, kernel.definition, {}), {}, result);
  return result;
}

}  // namespace gfxocc::machine
