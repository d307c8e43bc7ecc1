// Workgroups that leave lanes, wave slots or registers idle.
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"
#include "gfxocc/advice.hpp"

namespace gfxocc::advising {
namespace {

/// A size is often tied to the algorithm, so another must gain more than a level does.
constexpr double least_gain_from_size = 1.25;

Advice resized(const Subject& s, int size, double gain) {
  Advice advice = s.about_kernel(AdviceCode::workgroup_size, Basis::computed);
  advice.weight = gain;
  advice.change.workgroup_size = size;
  // A lower bound is not needed, and would break the launches that have not been changed yet.
  if (const auto declared = s.kernel.declared_workgroup_size; declared && size > declared->max)
    advice.change.max_workgroup_size = size;
  advice.remedy = concat("If its indexing allows, launch the kernel with ", size, " ",
                         dialect_of(s.kernel).threads, " in a workgroup.",
                         s.requires_its_size()
                             ? " It requires its present shape, so that attribute and the code "
                               "that relies on it must change too."
                             : "",
                         unless_size_is_known(s));
  advice.edit = spelling_of(s, advice.change);
  Usage changed = s.usage;
  changed.workgroup_size = size;
  advice.gives.waves_per_simd = s.waves_with(changed);
  advice.outcome = concat(against_now(s, advice.gives.waves_per_simd),
                          ", if it keeps its registers", s.usage.lds_bytes > 0 ? " and LDS" : "");
  return advice;
}

/// A kernel for one work-item is meant to be so.
bool wastes_lanes(const Subject& s) {
  const int size = s.usage.workgroup_size;
  return size > 1 && 4 * size <= 3 * round_up(size, s.unit.wave_size);
}

}  // namespace

void advise_on_workgroup_size(const Subject& s, Pieces& pieces) {
  if (!s.now.launchable()) return;
  const int size = s.usage.workgroup_size;
  const bool is_guess =
      s.kernel.has_default_bound() || s.kernel.workgroup_size_from == SizeSource::assumed;
  if (s.reach == Reach::worthwhile && is_guess && !s.size_is_known()) return;

  if (wastes_lanes(s)) {
    const int lanes = round_up(size, s.unit.wave_size);
    Advice& advice = pieces.emplace_back(resized(s, lanes, static_cast<double>(lanes) / size));
    advice.finding = concat("Workgroups of ", size, " leave lanes idle");
    advice.evidence = {concat("The hardware runs ", dialect_of(s.kernel).threads, " in waves of ",
                              s.unit.wave_size, ", so ", lanes - size, " of a workgroup's ", lanes,
                              " lanes do nothing.")};
    advice.outcome = "full waves, and " + advice.outcome;
    advice.share = static_cast<double>(lanes - size) / lanes;  // Fewer waves do the same work.
    return;
  }

  const std::optional<ResizedLevel> better = better_workgroup_size(s.unit, s.usage);
  if (!better || !s.is_worth(better->waves_per_simd)) return;
  // LDS mostly grows with the workgroup, and then a larger one gains nothing.
  const bool leans_on_lds = better->workgroup_size > size && s.usage.lds_bytes > 0 &&
                            !s.now.limited_by.has(Limiter::wave_slots) &&
                            !s.now.limited_by.has(Limiter::barriers);
  const double gain = better->waves_per_simd / s.now.waves_per_simd;
  if (s.reach == Reach::worthwhile && (leans_on_lds || gain < least_gain_from_size)) return;
  Advice& advice = pieces.emplace_back(resized(s, better->workgroup_size, gain));
  advice.finding = concat("Workgroups of ", size, " leave room for more waves unused");
  advice.evidence = {concat("A ", name_of(s.unit), " takes only whole workgroups. It holds ",
                            s.now.workgroups, " of this size, with ",
                            amount(s.unit.waves_in(size), "wave"), " each.")};
  s.rate_by_waves(advice);
}

}  // namespace gfxocc::advising
