#include "analysis/cycles/cycles.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/cycles/breakdown.hpp"
#include "analysis/cycles/profile.hpp"
#include "analysis/loops/loops.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

const Block& start_of(KernelCode& code, Region region) {
  const FlowGraph& graph = code.function(region.function).graph;
  return graph.blocks[graph.loop_tree.start_of(region.loop)];
}

Cycles cycles_at(KernelCode& code, Region region) {
  const ProgramPoint& point = code.point_at(start_of(code, region).first, region.function);
  Cycles cycles{.is_loop = region.loop.has_value(),
                .address = point.address,
                .location = code.context.files.location_of(point.position)};
  if (region == Region() && code.definition().file) cycles.location = code.definition();
  if (!region.loop) return cycles;
  for (const LoopFacts& loop : code.ask<describe_loops>().all)
    if (loop.address == point.address &&
        loop.callee.view() == code.callee_name(region.function).view())
      cycles.location = loop.location;
  return cycles;
}

void assume(KernelCode& code, std::string text) {
  code.note(NoteCode::cycles_assumed, std::move(text));
}

void note_conditions(KernelCode& code, CycleModel& model) {
  const Latencies& latency = model.rules().latency;
  assume(code,
         formatted("The estimate takes {} cycles for every load from global memory, {} for LDS and "
                   "{} for a scalar load. It assumes that the grid fills every wave slot, and that "
                   "the other SIMDs do the same work. It knows nothing of caches or bandwidth.",
                   latency.vmem, latency.lds, latency.smem));
  const double waves = model.as_launched().waves_per_simd;
  if (!code.kernel.occupancy)
    assume(code,
           formatted("The input does not give the occupancy, so the estimate has the {} waves per "
                     "SIMD that the registers in the code allow.",
                     waves));
  if (const int whole = model.residents(model.as_launched()).waves; waves != whole)
    assume(code,
           formatted("The SIMDs hold {} waves on average; the estimate is for one that holds {}.",
                     waves, whole));
  if (code.kernel.compiled_for->generation >= 10)
    assume(code,
           "The figures for RDNA are less certain than those for CDNA, since fewer are published.");
}

void note_path(KernelCode& code, CycleModel& model, std::size_t place) {
  const Trip& trip = code.ask<find_trips>()[place];
  llvm::DenseSet<const Instruction*> unknown_addresses;
  llvm::DenseSet<const Instruction*> guesses;
  for (const auto& [step, facts] : llvm::zip(trip.path.steps, model.facts(place))) {
    if (facts.has_unknown_address) unknown_addresses.insert(step.instruction);
    if (facts.issue.is_guess) guesses.insert(step.instruction);
  }
  if (!unknown_addresses.empty())
    assume(code,
           formatted("The addresses of {} are unknown, and are taken to be coalesced and free of "
                     "bank conflicts; `gfxocc memory` says why.",
                     counted(unknown_addresses.size(), "memory instruction")));
  if (!guesses.empty())
    assume(
        code,
        formatted("No cost is published for {} of the trip, such as one that flushes a cache, so "
                  "the cheapest is taken.",
                  counted(guesses.size(), "instruction")));
  if (trip.path.has_choices)
    assume(code, "Where the code branches, the trip takes the longest path.");
  if (trip.path.repeats_loops)
    assume(code, "The trip includes all the trips of the inner loops whose count is constant.");
  if (trip.path.has_open_loops)
    assume(code,
           "The trip goes only once through an inner loop that may run more often, so it may be "
           "much longer.");
  if (trip.path.has_open_calls)
    assume(code,
           "The trip calls a function that is unknown or very long, whose cycles are left out.");
}

/// Of the trips with at least half the work of the heaviest, the one that takes the most cycles.
/// Cycles alone would favour any small loop that waits, since its trips are only a guess.
std::size_t hot_trip(KernelCode& code, CycleModel& model) {
  const std::vector<Trip>& trips = code.ask<find_trips>();
  const auto cycles = [&](std::size_t place) {
    return trips[place].runs * model.per_trip(place, model.as_launched());
  };
  std::size_t hottest = 0;
  for (std::size_t place = 1; place < trips.size(); ++place)
    if (2 * trips[place].work_share >= trips.front().work_share && cycles(place) > cycles(hottest))
      hottest = place;
  return hottest;
}

Cycles estimated_cycles(KernelCode& code, CycleModel& model) {
  const std::size_t place = hot_trip(code, model);
  const Trip& trip = code.ask<find_trips>()[place];
  const Estimate estimate = estimate_trip(code, model, place);
  Cycles cycles = cycles_at(code, trip.path.region);
  cycles.waves_per_simd = model.as_launched().waves_per_simd;
  cycles.per_trip = estimate.load.per_trip;
  cycles.busy = estimate.load.busy;
  cycles.waiting = estimate.load.waiting;
  break_down(code, trip, estimate.ledger, nullptr, cycles);
  note_conditions(code, model);
  note_path(code, model, place);
  return cycles;
}

/// Calls `visit` with each region around an instruction, from the inside out, until it returns
/// true. A callee lies in the regions around its deepest call.
bool any_region_around(KernelCode& code, FunctionIndex function, std::size_t instruction,
                       llvm::function_ref<bool(Region)> visit) {
  while (true) {
    const FlowGraph& graph = code.function(function).graph;
    for (auto loop = graph.loop_tree.innermost[graph.block_of(instruction)]; loop;
         loop = graph.loop_tree.loops[*loop].parent)
      if (visit({function, loop})) return true;
    if (visit({function})) return true;
    if (function == the_kernel) return false;
    const ReachedFunction& reached = code.calls().functions[function];
    std::tie(function, instruction) = std::pair(reached.caller, reached.called_at);
  }
}

/// The one whose own code, without the other trips inside it, took the most time.
std::size_t dearest_trip(KernelCode& code, const Ledger& ledger) {
  const std::vector<Trip>& trips = code.ask<find_trips>();
  std::map<Region, std::size_t> places;
  for (const auto& [place, trip] : llvm::enumerate(trips)) places[trip.path.region] = place;
  std::vector<double> times(trips.size());
  for (const Entry& entry : llvm::make_second_range(ledger.entries)) {
    any_region_around(code, entry.step.function, entry.step.index, [&](Region region) {
      const auto found = places.find(region);
      if (found != places.end()) times[found->second] += entry.work + entry.stall;
      return found != places.end();
    });
  }
  return std::ranges::max_element(times) - times.begin();
}

Ledger part_of(KernelCode& code, const Ledger& whole, Region region) {
  Ledger part;
  double passed_on = 0;
  double received = 0;
  for (const Entry& entry : llvm::make_second_range(whole.entries)) {
    if (!any_region_around(code, entry.step.function, entry.step.index,
                           [&](Region around) { return around == region; }))
      continue;
    part.at(entry.step) = entry;
    part.total += entry.work + entry.stall;
    part.waiting[entry.kind] += entry.stall;
    passed_on += entry.passed_on;
    received += entry.received;
  }
  // A wait behind a loop may be for a load inside it, and is no part of a trip.
  for (Entry& entry : llvm::make_second_range(part.entries))
    if (received > 0) entry.received *= passed_on / received;
  return part;
}

/// The model says what each instruction needs of the pipes, and the trace how often it ran.
PipeShares measured_busy(KernelCode& code, CycleModel& model, std::size_t trip, double total) {
  const int waves = model.residents(model.as_launched()).waves;
  PipeShares busy;
  llvm::DenseSet<const Instruction*> seen;
  for (const auto& [step, price] : llvm::zip(code.ask<find_trips>()[trip].path.steps,
                                             model.prices(trip, model.as_launched()))) {
    const MeasuredInstruction* row = measured_at(code, step.function, step.index);
    if (row == nullptr || !seen.insert(step.instruction).second) continue;
    const auto add = [&](double& share, double cycles) {
      share = std::min(share + (waves * row->hits * cycles / total), 1.0);
    };
    add(busy.matrix, price.issue.matrix);
    add(busy.valu, price.issue.matrix == 0 ? price.issue.valu : 0);
    add(busy.salu, price.issue.scalar);
    add(busy.lds, price.lds);
    add(busy.vmem, price.vmem);
  }
  return busy;
}

Cycles measured_cycles(KernelCode& code, CycleModel* model) {
  const Ledger& whole = code.ask<measure_kernel>();
  const std::size_t place = dearest_trip(code, whole);
  const Trip& trip = code.ask<find_trips>()[place];
  const Region region = trip.path.region;
  const Ledger ledger = part_of(code, whole, region);

  Cycles cycles = cycles_at(code, region);
  cycles.profile = code.kernel.measured->kind;
  if (whole.total > 0) cycles.kernel_share = ledger.total / whole.total;
  if (code.kernel.occupancy) cycles.waves_per_simd = code.kernel.occupancy->waves_per_simd;
  cycles.waiting = ledger.waiting_shares();
  if (const double trips = hits_of(code, region.function, start_of(code, region)); trips > 0)
    cycles.per_trip = ledger.total / trips;
  if (model != nullptr && cycles.per_trip > 0 && code.kernel.occupancy) {
    cycles.busy = measured_busy(code, *model, place, ledger.total);
    code.note(NoteCode::cycles_assumed,
              "The trace gives the cycles and the waits, but not the work of the pipes. That is "
              "computed from the instructions that ran, as if every wave slot was filled.");
  }
  if (model != nullptr) note_conditions(code, *model);
  const auto estimate =
      model != nullptr ? std::optional(estimate_trip(code, *model, place)) : std::nullopt;
  break_down(code, trip, ledger, estimate ? &estimate->ledger : nullptr, cycles);
  return cycles;
}

}  // namespace

std::shared_ptr<const Cycles> describe_cycles(KernelCode& code) {
  CycleModel* model = model_of(code);
  if (code.kernel.measured) return std::make_shared<const Cycles>(measured_cycles(code, model));
  if (model != nullptr) return std::make_shared<const Cycles>(estimated_cycles(code, *model));
  const bool launches = !code.kernel.occupancy || code.kernel.occupancy->launchable();
  code.note(NoteCode::cycles_unknown,
            launches ? formatted("There are no cycles, since too little is published on how {} "
                                 "issues instructions. A thread trace would give them (--trace).",
                                 code.kernel.target.view())
                     : "There are no cycles, since the kernel cannot launch.");
  return nullptr;
}

}  // namespace gfxocc::machine
