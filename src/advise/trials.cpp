#include "advise/trials.hpp"

#include "advise/dialect.hpp"
#include "advise/phrases.hpp"

namespace gfxocc::advising {
namespace {

double waves_of(const Trial& trial) { return trial.built.occupancy->waves_per_simd; }

/// A bound alone keeps a minimum of waves that the binary does not show, which the line to paste
/// would drop. So such a trial serves only `least_change`.
bool can_be_offered(const Trial& trial, Lever lever) {
  if (!trial.built.occupancy || !trial.built.occupancy->launchable()) return false;
  return lever == Lever::scheduler ? trial.change.sched_strategy.has_value()
                                   : trial.change.min_waves_per_eu.has_value();
}

/// Of equal outcomes, the one that asks least: no new bound or a high one, and no minimum of waves
/// or a low one.
bool is_preferred(const Trial& one, const Trial& other) {
  const auto demands = [](const SourceChange& change) {
    return std::pair(-change.max_workgroup_size.value_or(unlimited), change.min_waves_per_eu);
  };
  return is_better(one, other) ||
         (!is_better(other, one) && demands(one.change) < demands(other.change));
}

template <class Test>
const Trial* best_of(const Subject& s, Lever lever, const Test& helps) {
  const Trial* best = nullptr;
  for (const Trial& trial : s.trials)
    if (can_be_offered(trial, lever) && helps(trial) && (!best || is_preferred(trial, *best)))
      best = &trial;
  return best;
}

}  // namespace

SpillWeight vector_spills(const Kernel& kernel) {
  SpillWeight weight(kernel);
  weight.sgprs_in_lanes = 0;
  return weight;
}

bool halves_spills(const Subject& s, const Trial& trial) {
  const SpillWeight now = vector_spills(s.kernel);
  const SpillWeight then = vector_spills(trial.built);
  for (int SpillWeight::* count :
       {&SpillWeight::loop_spills, &SpillWeight::vgprs_in_scratch, &SpillWeight::vgprs_in_agprs})
    if (now.*count > 0) return then < now && then.*count <= now.*count / 2;
  return false;
}

bool is_better(const Trial& one, const Trial& other) {
  return std::pair(vector_spills(one.built), -waves_of(one)) <
         std::pair(vector_spills(other.built), -waves_of(other));
}

const Trial* best_against_spills(const Subject& s, Lever lever) {
  return best_of(s, lever, [&](const Trial& trial) { return halves_spills(s, trial); });
}

const Trial* best_for_waves(const Subject& s, Lever lever) {
  return best_of(s, lever, [&](const Trial& trial) {
    return s.is_worth(waves_of(trial)) && vector_spills(trial.built) <= vector_spills(s.kernel);
  });
}

SourceChange least_change(const Subject& s, const Trial& trial) {
  const SourceChange bound_alone{.max_workgroup_size = trial.change.max_workgroup_size};
  const auto is_same = [&](const Trial& other) {
    return other.change == bound_alone && resources_of(other.built) == resources_of(trial.built);
  };
  return trial.change.min_waves_per_eu == 1 && std::ranges::any_of(s.trials, is_same)
             ? bound_alone
             : trial.change;
}

void take_outcome(const Subject& s, const Trial& trial, Advice& advice) {
  const Kernel& built = trial.built;
  advice.basis = Basis::compiled;
  advice.gives = {
      .waves_per_simd = built.lacks_dynamic_lds() ? std::nullopt : std::optional(waves_of(trial)),
      .total_vgprs = built.total_vgprs,
      .vgpr_spills = built.vgpr_spills,
      .sgpr_spills = built.sgpr_spills,
      .loop_spills = loop_spills(built),
      .scratch_bytes = built.scratch_bytes};
  std::string spills = built.spills() == 0 ? "no spills" : "no VGPR spills";
  if (built.callee_vgpr_spills > 0)
    spills = advice.gives.loop_spills == 0 ? "no spills to scratch in a loop" : "fewer spills";
  else if (built.vgpr_spills > 0)
    spills =
        concat(amount(*built.vgpr_spills, "VGPR spill"), built.uses_scratch() ? "" : " to AGPRs",
               built.uses_scratch() && advice.gives.loop_spills == 0 ? ", none in a loop" : "");
  advice.outcome = concat(amount(*built.total_vgprs, "VGPR"), " and ", spills, ", with ",
                          against_now(s, advice.gives.waves_per_simd));
}

void take_strategy(const Subject& s, const Trial& trial, Advice& advice) {
  advice.code = AdviceCode::sched_strategy;
  advice.change = trial.change;
  advice.remedy =
      concat("Have the compiler order the instructions by its ", *trial.change.sched_strategy,
             " strategy, which needs fewer registers here. The flag acts on every "
             "kernel of the file, and the new order may overlap fewer loads.");
  advice.edit = spelling_of(s, trial.change);
  take_outcome(s, trial, advice);
}

}  // namespace gfxocc::advising
