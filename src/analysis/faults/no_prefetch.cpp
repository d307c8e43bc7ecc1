// A loop that waits for its loads before its arithmetic, which could have hidden them:
//
//     load, wait, arithmetic           as it is
//     wait, load the next, arithmetic  cured
//
// A cured loop often still waits in the trip that loads, at its end. So a load is judged by the
// arithmetic between it and its wait, wherever the trip begins.
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "advise/triton/remedies.hpp"
#include "analysis/faults/rules.hpp"
#include "analysis/waits/waits.hpp"

namespace gfxocc::machine {
namespace {

/// Half the latency of global memory. Less arithmetic than that hides too little.
constexpr std::int64_t least_cycles_to_hide = 400;
/// With fewer trips, the first, which nothing can hide, is too large a part.
constexpr int least_trips = 4;
constexpr double least_share_among_waves = 0.1;
/// More waves than this, each with enough arithmetic, hide a load even at twice its latency.
constexpr double most_independent_waves = 4;

struct ExposedLoads {
  Sites loads;
  std::int64_t cycles = 0;  ///< Of one wave's arithmetic in a trip.
  bool has_barrier = false;
  bool stores = false;
};

/// Whether its address is known a trip ahead.
bool is_predictable(const Waits& waits, const NeededLoad& needed) {
  return !needed.vmem &&
         (!needed.any || waits.access_at(needed.any->step).counter == Counter::scalar);
}

/// It has none if the arithmetic of the waves that wait `together` could hide too little.
ExposedLoads exposed_loads_of(KernelCode& code, Region region, int together) {
  const Path path = path_through(code, region);
  const Waits waits = tie_waits(code, path);
  ExposedLoads found{.cycles = waits.work_before.back().arithmetic_cycles};
  found.has_barrier = llvm::any_of(path.steps, [](const PathStep& each) {
    return each.operation().unit() == ExecutionUnit::barrier;
  });
  if (found.cycles * (found.has_barrier ? together : 1) < least_cycles_to_hide) return found;
  const std::int64_t enough_cover = std::min(found.cycles / 4, least_cycles_to_hide);
  std::size_t loads = 0;
  for (const auto& [access, needed] : llvm::zip(waits.accesses, find_needs(path, waits))) {
    const PathStep& step = path.steps[access.step];
    if (!accesses_global_memory(code.kernel, step.operation())) continue;
    if (!loads_global_memory(code.kernel, step.operation())) {
      found.stores = true;
      continue;
    }
    ++loads;
    const Site site = site_of(code, step);
    if (Region{site.function, loop_of(code, site)} == region && access.wait &&
        access.work_until_wait.arithmetic_cycles < enough_cover && is_predictable(waits, needed))
      found.loads.push_back(site);
  }
  // A good part of its loads are ahead already, or cannot be.
  if (4 * found.loads.size() < 3 * loads) found.loads.clear();
  return found;
}

/// The loops that have loads of their own, and may have enough arithmetic.
std::vector<Region> loops_that_load(KernelCode& code, std::int64_t least_cycles) {
  IssueCosts* costs = code.issue_costs();
  double cycles = 0;
  std::map<std::pair<FunctionIndex, LoopIndex>, double> runs_by_loop;
  for (const Site& site : hot_code(code)) {
    if (site.runs <= 1) continue;
    cycles += site.runs * arithmetic_cycles(costs, *site.operation);
    if (loads_global_memory(code.kernel, *site.operation))
      if (const std::optional<LoopIndex> loop = loop_of(code, site))
        runs_by_loop[{site.function, *loop}] = site.runs;
  }
  std::vector<Region> regions;
  for (const auto& [place, runs] : runs_by_loop) {
    const auto [index, loop] = place;
    const FunctionWeights& weights = code.weights(index);
    if (cycles >= runs * static_cast<double>(least_cycles) && !weights.bodies[loop].empty() &&
        !weights.polls[loop] && weights.trips[loop].value_or(least_trips) >= least_trips)
      regions.push_back({index, loop});
  }
  return regions;
}

}  // namespace

void advise_on_prefetch(const Subject& s, KernelCode& code, Pieces& pieces) {
  // The cure needs more registers, and a SIMD that is full has others to run meanwhile.
  if (s.kernel.vgpr_spills > 0 || !s.now.launchable() || s.now.waves_per_simd >= s.unit.wave_slots)
    return;
  // A loop that prefetches into a variable in scratch memory waits there, until that is cured.
  if (llvm::any_of(pieces, [](const Advice& each) {
        return each.code == AdviceCode::private_array && each.urgency == Urgency::scratch_in_loop &&
               !each.is_minor;
      }))
    return;
  // A barrier makes the waves of a workgroup wait together, and then compute together.
  const int together = busiest_simd(s.unit, 1, s.usage.workgroup_size);
  std::optional<ExposedLoads> worst;
  const auto work = [](const ExposedLoads& each) {
    return each.loads.front().runs * static_cast<double>(each.cycles);
  };
  for (const Region& loop : loops_that_load(code, least_cycles_to_hide / together)) {
    ExposedLoads found = exposed_loads_of(code, loop, together);
    if (found.loads.empty()) continue;
    if (!worst || work(found) > work(*worst)) worst = std::move(found);
  }
  if (!worst || (!worst->has_barrier && s.now.waves_per_simd > most_independent_waves)) return;

  int registers = 0;
  for (const Site& load : worst->loads) registers += load.operation->result().count;
  if (s.usage.total_vgprs + registers > s.unit.target->architecture->max_vgprs) return;
  Advice advice = advice_at(s, code, AdviceCode::no_prefetch, on_busiest_line(code, worst->loads));
  advice.finding =
      "A loop waits for its loads before it starts the arithmetic that could hide them";
  advice.evidence = {concat(
      "Each trip issues ", amount(static_cast<int>(worst->loads.size()), "load"),
      " from global memory, waits, and then computes for about ", worst->cycles, " cycles. ",
      s.now.waves_per_simd <= 1 ? "The SIMD has no other wave to run during the wait."
      : worst->has_barrier
          ? "Because of the barrier, all the waves of a workgroup wait at the same time."
          : concat("The SIMD has only ", count_waves(s.now.waves_per_simd), " to fill the gap."))};
  name_other_lines(code, worst->loads, advice);
  weigh_remedy(code, {.hidden = instructions_of(code, worst->loads)}, advice);
  // The model lets waves drift apart until they fill each other's gaps. That is doubtful only where
  // they are very few, or where barriers keep them in step; and whoever wrote assembly chose the
  // order.
  const bool gaps_may_stay = s.has_compiler() && (s.now.waves_per_simd <= 2 || worst->has_barrier);
  if (!gaps_may_stay && advice.share < least_share_among_waves) return;
  const std::string price =
      registers > 0 ? concat(" The price is up to ", amount(registers, "more VGPR"), ".")
                    : " The price is a second buffer in LDS.";
  give(s, pieces, advice,
       {.source = concat(
            "Prefetch: load the next trip's data into local variables before this trip's "
            "arithmetic, and use them one trip later. "
            "Clamp the index in the last trip. If the compiler moves the loads down again, put "
            "__builtin_amdgcn_sched_barrier(0) after them.",
            worst->stores ? " This is right only if no trip stores what the next one loads." : "",
            price),
        .triton = advising::triton::staged_loop,
        .assembly = concat("Issue the next trip's loads before this trip's arithmetic.", price)});
}

}  // namespace gfxocc::machine
