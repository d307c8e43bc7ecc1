// Which builds are worth their time.
#include "advise/rules.hpp"
#include "advise/spilling.hpp"

namespace gfxocc::advising {
namespace {

/// Those of LLVM's strategies that can lower register pressure.
constexpr std::array strategies{"iterative-minreg", "iterative-maxocc", "max-memory-clause"};

constexpr int most_levels = 3;

using Settings = std::vector<SourceChange>;

/// Lower minimums of waves, from the first whose share of the registers is near the demand.
void add_lower_minimums(const Subject& s, const Spilling& spilling, std::optional<int> new_bound,
                        Settings& settings) {
  const int bound = new_bound.value_or(s.kernel.declared_workgroup_size->max);
  if (new_bound) settings.push_back({new_bound});
  if (vgprs_allowed(s, bound) > spilling.cap->total_vgprs) settings.push_back({new_bound, 1});
  int cap = std::max(spilling.cap->total_vgprs, spilling.demand.value_or(0) * 3 / 4);
  int levels = 0;
  for (int waves = std::min(spilling.cap->waves - 1, s.waves_by_lds());
       waves > 1 && levels < most_levels; --waves) {
    const int allowed = vgprs_allowed(s, bound, waves);
    if (allowed <= cap || allowed == vgprs_allowed(s, bound)) continue;
    settings.push_back({new_bound, waves});
    cap = allowed;
    ++levels;
  }
}

void add_higher_minimums(const Subject& s, Settings& settings) {
  // A maximum of waves pads the registers, and goes with any new request.
  if (s.now.limited_by.has(Limiter::padding)) settings.push_back({.min_waves_per_eu = 1});
  Usage usage = s.usage;
  for (int levels = 0; levels < most_levels; ++levels) {
    const std::optional<NextLevel> next = occupancy(s.unit, without_padding(usage)).next;
    if (!next || next->needs.lds_bytes) return;
    const SourceChange change{.min_waves_per_eu =
                                  busiest_simd(s.unit, next->workgroups, usage.workgroup_size)};
    if (s.is_worth(next->waves_per_simd)) settings.push_back(change);
    usage = meeting(s.unit, usage, next->needs);
  }
}

}  // namespace

std::vector<SourceChange> settings_to_try(const Kernel& kernel, CodeFacts& code) {
  if (!kernel.occupancy || !kernel.occupancy->launchable() || kernel.language == Language::assembly)
    return {};
  const Subject s{kernel, code};
  Settings settings;
  const std::optional<Spilling> spilling = spilling_of(s);
  if (spilling && spilling->is_for_want_of_registers && spilling->cap) {
    if (const std::optional<SourceChange> common = relief_for_all(s, *spilling)) {
      if (common->max_workgroup_size) settings.push_back({common->max_workgroup_size});
      settings.push_back(*common);
    } else {
      add_lower_minimums(s, *spilling, std::nullopt, settings);
      for (const int bound : lower_bounds(s)) add_lower_minimums(s, *spilling, bound, settings);
    }
  } else if (!spilling && s.kernel.spills() == 0) {
    add_higher_minimums(s, settings);
  }
  // The flag that sets a strategy would also reach the callees, which a trial does not.
  if (s.code.calling() != Calling::none) return settings;
  if (!settings.empty() || (spilling && spilling->is_for_want_of_registers))
    for (const char* strategy : strategies) settings.push_back({.sched_strategy = strategy});
  return settings;
}

}  // namespace gfxocc::advising
