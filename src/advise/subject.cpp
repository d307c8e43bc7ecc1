#include "advise/subject.hpp"

#include "gfxocc/advice.hpp"

namespace gfxocc::advising {
namespace {

constexpr double least_gain = 1.125;
constexpr double least_gain_when_half_full = 1.5;

}  // namespace

bool Subject::size_is_known() const {
  // Triton compiles for the one size that it launches.
  return kernel.workgroup_size_from < SizeSource::bound || kernel.language == Language::triton;
}

bool Subject::requires_its_size() const {
  const auto declared = kernel.declared_workgroup_size;
  return kernel.workgroup_size_from == SizeSource::required ||
         (declared && declared->min > 1 && declared->min == declared->max);
}

int Subject::waves_by_lds() const {
  const int workgroups = limits(unit, usage).lds;
  return workgroups == unlimited ? unlimited : busiest_simd(unit, workgroups, usage.workgroup_size);
}

std::optional<double> Subject::waves_with(const Usage& changed) const {
  if (kernel.lacks_dynamic_lds()) return std::nullopt;
  return level(unit, changed).waves_per_simd;
}

Usage Subject::with_vgprs(int total_vgprs) const {
  return meeting(unit, usage, {.total_vgprs = total_vgprs});
}

bool Subject::is_worth(double waves_per_simd) const {
  if (reach == Reach::any) return waves_per_simd > now.waves_per_simd;
  const auto resident = largest_cooperative_grid(kernel);
  const bool grid_fits_already = kernel.launch && kernel.launch->grid_workgroups && resident &&
                                 *kernel.launch->grid_workgroups <= *resident;
  // Few kernels are launched with all that the default bound allows, and smaller workgroups of a
  // kernel that registers hold back would fill more slots by themselves.
  double waves_now = now.waves_per_simd;
  if (kernel.has_default_bound()) {
    Usage likely = usage;
    likely.workgroup_size = assumed_workgroup_size;
    waves_now = std::max(waves_now, level(unit, likely).waves_per_simd);
  }
  // With most of its slots filled, a SIMD already has others to run while one wave waits.
  const double gain = 2 * waves_now > unit.wave_slots ? least_gain_when_half_full : least_gain;
  return waves_per_simd >= gain * waves_now && !grid_fits_already && !kernel.lacks_dynamic_lds();
}

bool Subject::is_hot(double runs) const { return runs > 1 || (runs > 0 && !code.has_hot_loop()); }

void Subject::weigh(Advice& advice, Fault fault, double runs, double cost) const {
  using enum Urgency;
  if (runs > 1)
    advice.urgency = fault == Fault::scratch ? scratch_in_loop : access_in_loop;
  else if (is_hot(runs))
    advice.urgency = fault == Fault::scratch ? scratch_without_loops : access_without_loops;
  else
    advice.urgency = outside_loops;
  advice.weight = cost * runs;
}

void Subject::rate(Advice& advice, const Cured& cured) const {
  set_share(advice, code.saving(cured));
}

void Subject::rate_by_waves(Advice& advice) const {
  if (!advice.gives.waves_per_simd) return;
  rate(advice, {.waves_per_simd = advice.gives.waves_per_simd});
  if (reach == Reach::any) advice.is_minor = false;  // The way to the next level was asked for.
}

Advice Subject::about_kernel(AdviceCode code, Basis basis) const {
  return {.code = code, .basis = basis, .location = this->code.definition()};
}

}  // namespace gfxocc::advising
