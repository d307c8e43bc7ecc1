#include "gfxocc/diff.hpp"

#include <algorithm>

#include "compare/pairing.hpp"
#include "gfxocc/advice.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

std::string state_of(const Kernel& kernel) {
  if (!kernel.occupancy) return "waves unknown";
  if (!kernel.occupancy->launchable()) return "cannot launch";
  const std::string spills = kernel.spills() > 0 ? ", " + counted(*kernel.spills(), "spill") : "";
  return formatted("{} waves, limited by {}{}", describe_waves(kernel.occupancy->waves_per_simd),
                   describe(kernel.occupancy->limited_by), spills);
}

Change change_of(const Pair& pair) {
  if (pair.before == nullptr) return {nullptr, pair.after, Verdict::added, state_of(*pair.after)};
  if (pair.after == nullptr)
    return {pair.before, nullptr, Verdict::removed, "had " + state_of(*pair.before)};
  Change change = compare(*pair.before, *pair.after);
  if (!pair.remark.empty()) change.reason += formatted(" ({})", pair.remark);
  return change;
}

}  // namespace

std::vector<Change> diff(std::span<const Kernel> before, std::span<const Kernel> after) {
  const std::vector<Pair> pairs = pair_kernels(before, after);
  std::vector<Change> changes;
  changes.reserve(pairs.size());
  for (const Pair& pair : pairs) changes.push_back(change_of(pair));
  // The kernels' addresses keep equal changes in input order.
  std::ranges::sort(changes, {}, [](const Change& change) {
    return std::tuple(change.verdict, change.waves_kept, -change.spills_added, &change.kernel());
  });
  return changes;
}

}  // namespace gfxocc
