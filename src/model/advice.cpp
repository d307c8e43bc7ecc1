#include "gfxocc/advice.hpp"

#include "gfxocc/analysis.hpp"
#include "model/known_counts.hpp"
#include "model/words.hpp"

namespace gfxocc {
namespace {

std::string_view total_vgprs_label(const Kernel& kernel) {
  if (kernel.agprs.value_or(0) == 0) return "VGPRs";
  return unit_of(kernel).agprs == AgprFile::unified ? "VGPRs+AGPRs" : "VGPRs and AGPRs";
}

template <class Number>
std::string known(std::optional<Number> value) {
  return value ? concat(*value) : "?";
}

std::optional<int> unless_unlimited(int workgroups) {
  return workgroups == unlimited ? std::nullopt : std::optional(workgroups);
}

}  // namespace

std::string_view label_of(Limiter limiter) {
  constexpr std::array<std::string_view, all_limiters.size()> labels{
      "VGPRs", "SGPRs", "LDS", "wave slots", "barriers", "padding", "workgroup size", "scratch"};
  return labels.at(static_cast<std::size_t>(limiter));
}

std::string describe(Limiters limiters) {
  std::vector<std::string> labels;
  for (const Limiter limiter : all_limiters)
    if (limiters.has(limiter)) labels.emplace_back(label_of(limiter));
  return joined(labels, ", ");
}

std::string describe(const Needs& needs, const Kernel& kernel) {
  if (needs.no_padding) return "no padding";
  std::vector<std::string> terms;
  const auto add = [&](std::string_view label, std::optional<int> most) {
    if (most) terms.push_back(concat(label, " ≤ ", *most));
  };
  add("workgroup", needs.workgroup_size);
  add(total_vgprs_label(kernel), needs.total_vgprs);
  if (!needs.total_vgprs || needs.total_vgprs > max_registers_per_kind) {
    add("VGPRs", needs.vgprs);
    add("AGPRs", needs.agprs);
  }
  add("SGPRs", needs.sgprs);
  add("LDS", needs.lds_bytes);
  return joined(terms, ", ");
}

std::string describe_waves(double waves_per_simd) {
  // A unit has two or four SIMDs, so the average is a whole number of quarters.
  constexpr std::array<std::string_view, 4> fractions{"", ".25", ".5", ".75"};
  const auto quarters = static_cast<std::size_t>(waves_per_simd * 4);
  return concat(quarters / 4, fractions.at(quarters % 4));
}

std::string count_waves(double waves_per_simd) {
  return describe_waves(waves_per_simd) + (waves_per_simd == 1 ? " wave" : " waves");
}

std::string_view name_of(const Unit& unit) { return unit.is_wgp ? "WGP" : "CU"; }

std::vector<LimitRow> limit_rows(const Kernel& kernel) {
  const Unit unit = unit_of(kernel);
  const Usage usage = usage_of(kernel);
  const Allocation allocated = allocate(unit, usage);
  const Allocation needed = allocate(unit, without_padding(usage));
  const Limits allowed = limits(unit, without_padding(usage));
  const int waves = unit.waves_in(usage.workgroup_size);
  const std::string per_unit = concat(" per ", name_of(unit));

  std::string vgprs = known(kernel.total_vgprs);
  if (kernel.agprs > 0) vgprs += concat(" (", known(kernel.vgprs), " V, ", *kernel.agprs, " A)");
  const auto sgprs = [&](std::optional<int> count) {
    return unit.trap_sgprs != 0 ? concat(*count, " + ", unit.trap_sgprs, " trap") : known(count);
  };

  std::vector<LimitRow> rows{
      {Limiter::vgprs, vgprs, concat(needed.vgprs), concat(unit.vgprs.size, " per SIMD"),
       allowed.vgprs},
      {Limiter::sgprs, known(kernel.sgprs), needed.sgprs ? sgprs(needed.sgprs) : "fixed",
       needed.sgprs ? concat(unit.sgprs.size, " per SIMD") : concat(unit.sgprs.max, " per wave"),
       unless_unlimited(allowed.sgprs)},
      {Limiter::lds, known(kernel.all_lds_bytes()), concat(allocated.lds_bytes),
       concat(unit.lds_pool, per_unit), unless_unlimited(allowed.lds)},
      {Limiter::wave_slots, concat(waves), concat(waves),
       concat(unit.wave_slots * unit.simds, per_unit, " (", unit.simds, " SIMDs × ",
              unit.wave_slots, ")"),
       allowed.wave_slots},
      {Limiter::barriers, waves > 1 ? "1" : "0", waves > 1 ? "1" : "0",
       concat(unit.barriers, per_unit), unless_unlimited(allowed.barriers)}};
  if (allocated.vgprs != needed.vgprs || allocated.sgprs != needed.sgprs) {
    const Limits padded = limits(unit, usage);
    std::string taken = concat(allocated.vgprs, " VGPRs");
    if (allocated.sgprs) taken += concat(", ", *allocated.sgprs, " SGPRs");
    rows.push_back({Limiter::padding, "", taken, "", std::min(padded.vgprs, padded.sgprs)});
  }
  if (allowed.workgroup_size == 0)
    rows.push_back(
        {Limiter::workgroup_size, concat(usage.workgroup_size), "", concat(max_workgroup_size), 0});
  if (allowed.scratch == 0)
    rows.push_back({Limiter::scratch, concat(usage.scratch_bytes), "",
                    concat(unit.max_scratch, " per lane"), 0});
  for (LimitRow& row : rows) row.binds = kernel.occupancy->limited_by.has(row.limiter);
  if (!counts_are_known(kernel))
    std::erase_if(rows, [](const LimitRow& row) { return !row.binds; });
  return rows;
}

std::vector<LevelBudget> level_budgets(const Unit& unit, int workgroup_size) {
  std::vector<LevelBudget> levels;
  for (int workgroups = limits(unit, {.workgroup_size = workgroup_size}).workgroups();
       workgroups > 0; --workgroups)
    levels.push_back(
        {level_of(unit, workgroups, workgroup_size), budget(unit, workgroups, workgroup_size)});
  return levels;
}

std::optional<int> largest_cooperative_grid(const Kernel& kernel) {
  if (kernel.product == nullptr) return std::nullopt;
  const int units = kernel.product->compute_units / (unit_of(kernel).is_wgp ? 2 : 1);
  return kernel.occupancy->workgroups * units;
}

}  // namespace gfxocc
