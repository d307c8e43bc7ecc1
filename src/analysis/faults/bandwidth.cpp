// The model of cycles lets data flow as fast as a CU can take it. Device memory is several times
// slower, so a kernel that does little with each element gains nothing from doing still less. This
// is the roofline: the hot code takes as long as its arithmetic or its traffic, whichever is
// longer.
#include "analysis/faults/bandwidth.hpp"

#include <set>

#include "analysis/cycles/model.hpp"

namespace gfxocc::machine {
namespace {

/// At its peak. An MI300X has 5.3 TB/s for 1216 SIMDs at 2.1 GHz, and a Radeon 7900 XTX has 960
/// GB/s for 192 SIMDs at 2.5 GHz.
constexpr double bytes_per_simd_and_cycle = 2;

/// The L2 cache merges parts of segments, so they are held up only on the way there. It is taken
/// to be like that of one die of an MI300X: 16 channels for 152 SIMDs, each with a segment a cycle.
constexpr double cycles_per_written_segment = 152.0 / 16;

const GlobalAccess* global_access_at(KernelCode& code, const Site& site) {
  if (!accesses_global_memory(code.kernel, *site.operation)) return nullptr;
  return static_cast<const GlobalAccess*>(addresses_of(code, site));
}

/// For one wave. What all lanes read alike, or what data points to, may well be in a cache.
double cycles_of_traffic(KernelCode& code) {
  double bytes = 0;
  for (const Site& site : hot_code(code)) {
    const GlobalAccess* access = global_access_at(code, site);
    if (access == nullptr || !access->ideal_segments) continue;
    if (access->ideal_segments > 1 || access->stride.value_or(0) != 0)
      bytes += site.runs * *access->ideal_segments * segment_bytes;
  }
  return bytes / bytes_per_simd_and_cycle;
}

}  // namespace

void weigh_against_bandwidth(const Subject& s, KernelCode& code, std::span<const Site> removed,
                             Advice& advice, double never_run) {
  constexpr double least_share = advising::least_share_for_rework;
  // A profile shows where the time really goes.
  if (model_of(code) != nullptr && !s.kernel.measured) {
    const double traffic = cycles_of_traffic(code);
    const double before = arithmetic_cycles(code, hot_code(code)) - never_run;
    const double after = before - arithmetic_cycles(code, removed);
    const bool memory_would_rule = traffic > std::max(after, (1 - least_share) * before);
    // The model of cycles would take the rare branches too.
    if (memory_would_rule || never_run > 0) {
      advice.share = 1 - (std::max(traffic, after) / std::max(traffic, before));
      advice.is_minor = advice.share < least_share;
      if (memory_would_rule)
        advice.evidence.emplace_back(
            "Unless its data is in a cache, the hot code waits for the bandwidth of device memory, "
            "and less arithmetic gains little.");
      return;
    }
  }
  weigh_remedy(code, {.removed = instructions_of(code, removed), .least_share = least_share},
               advice);
}

double share_of_scattered_writes(KernelCode& code, std::span<const std::uint64_t> addresses) {
  const std::set<std::uint64_t> cured(addresses.begin(), addresses.end());
  double waste = 0;
  for (const Site& site : hot_code(code)) {
    const GlobalAccess* access = global_access_at(code, site);
    if (access != nullptr && access->kind == Access::write && access->segments &&
        cured.contains(access->address))
      waste +=
          site.runs * (*access->segments - *access->ideal_segments) * cycles_per_written_segment;
  }
  if (waste <= 0) return 0;
  const double traffic = cycles_of_traffic(code);
  const double arithmetic = arithmetic_cycles(code, hot_code(code));
  return 1 - (std::max(arithmetic, traffic) / std::max(arithmetic, traffic + waste));
}

}  // namespace gfxocc::machine
