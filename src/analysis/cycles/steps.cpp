#include "analysis/cycles/steps.hpp"

#include <algorithm>

namespace gfxocc::machine::simd {
namespace {

std::int32_t parts_of(float amount) { return static_cast<std::int32_t>(amount * finest_part); }
Step::Length length_of(float cycles) { return parts_of(cycles) * Step::Length{wave_bits + 1}; }
Step::Length length_of(int cycles) { return cycles * Step::Length{cycle}; }

Pipe gate_of(const Price& price) {
  if (price.issue.awaits_matrix) return Pipe::matrix;
  if (price.issue.transcendental > 0) return Pipe::transcendental;
  if (price.issue.valu > 0) return Pipe::valu;
  if (price.issue.scalar > 0) return Pipe::scalar;
  if (price.vmem > 0) return Pipe::vmem;
  return price.lds > 0 ? Pipe::lds : Pipe::none;
}

Step step_of(const Price& price) {
  return {.hold = length_of(price.issue.hold),
          .result_latency = length_of(price.issue.result_latency),
          .valu = length_of(price.issue.valu),
          .matrix = length_of(price.issue.matrix),
          .transcendental = length_of(price.issue.transcendental),
          .scalar = length_of(price.issue.scalar),
          .lds = length_of(price.lds),
          .vmem = length_of(price.vmem),
          .latency = length_of(price.latency),
          .bytes = parts_of(price.bytes),
          .gate = gate_of(price),
          .reads_from = price.reads_from,
          .raises = price.raises.value_or(Counter::counter_count),
          .leaves = price.leaves,
          .accesses_memory = price.raises || price.vmem > 0,
          .is_flat = price.is_flat,
          .is_hidden = price.is_hidden,
          .is_wait = price.is_wait,
          .joins_waves = price.issue.joins_waves};
}

}  // namespace

std::vector<Step> steps_of(std::span<const Price> trip) {
  std::vector<Step> steps(trip.size());
  std::ranges::transform(trip, steps.begin(), step_of);
  const bool tracks_results =
      std::ranges::any_of(steps, [](const Step& each) { return each.reads_from > 0; });
  // The last step is always an event, since it decides when the window opens and closes.
  for (std::size_t at = 0; at + 1 < steps.size(); ++at) {
    Step& step = steps[at];
    step.is_private = step.gate == Pipe::none && !step.accesses_memory && !step.joins_waves;
    step.stays_at_gate = step.gate != Pipe::none && step.gate == steps[at + 1].gate;
    step.keeps_valu =
        step.stays_at_gate && step.gate == Pipe::valu && step.hold <= step.valu && !tracks_results;
  }
  return steps;
}

PipeCycles demand_of(std::span<const Step> trip) {
  std::array<Time, pipe_count> sums{};
  for (const Step& step : trip)
    for (std::size_t pipe = 0; pipe < pipe_count; ++pipe) sums[pipe] += step.*pipe_times[pipe];
  PipeCycles demand{};
  std::ranges::transform(sums, demand.begin(), cycles_of);
  return demand;
}

double busiest_cycles(const PipeCycles& demand, const Residents& residents) {
  return std::max(residents.waves * std::ranges::max(demand), 1.0);
}

}  // namespace gfxocc::machine::simd
