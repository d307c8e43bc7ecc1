#include "gfxocc/diff.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

#include "compare/pairing.hpp"
#include "gfxocc/advice.hpp"
#include "model/words.hpp"
#include "scan/config_matcher.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

std::string state_of(const Kernel& kernel) {
  if (!kernel.occupancy) return "waves unknown";
  if (!kernel.occupancy->launchable()) return "cannot launch";
  const std::string spills = kernel.spills() > 0 ? ", " + counted(*kernel.spills(), "spill") : "";
  return formatted("{}, limited by {}{}", count_waves(kernel.occupancy->waves_per_simd),
                   describe(kernel.occupancy->limited_by), spills);
}

Change change_of(const Pair& pair, const ConfigMatcher& config, Metrics ignored,
                 std::vector<std::string> ignored_advice) {
  if (pair.before == nullptr) return {nullptr, pair.after, Verdict::added, {state_of(*pair.after)}};
  if (pair.after == nullptr)
    return {pair.before, nullptr, Verdict::removed, {"had " + state_of(*pair.before)}};
  for (const ConfigEntry* entry : config.entries_for(*pair.after)) {
    ignored.add(entry->ignored);
    llvm::append_range(ignored_advice, entry->ignored_advice);
  }
  Change change = compare(*pair.before, *pair.after, ignored, ignored_advice);
  change.pairing = pair.remark;
  return change;
}

}  // namespace

std::vector<Change> diff(std::span<const Kernel> before, std::span<const Kernel> after,
                         const Config& config, Metrics ignored,
                         std::span<const std::string> ignored_advice) {
  Config ignoring = config;
  std::erase_if(ignoring.entries, [](const ConfigEntry& entry) {
    return entry.ignored.empty() && entry.ignored_advice.empty();
  });
  const ConfigMatcher matcher(ignoring);
  const std::vector<Pair> pairs = pair_kernels(before, after);
  std::vector<Change> changes;
  changes.reserve(pairs.size());
  for (const Pair& pair : pairs)
    changes.push_back(
        change_of(pair, matcher, ignored, {ignored_advice.begin(), ignored_advice.end()}));
  // The kernels' addresses keep equal changes in input order.
  std::ranges::sort(changes, {}, [](const Change& change) {
    return std::tuple(change.verdict, change.waves_kept, -change.spills_added, &change.kernel());
  });
  return changes;
}

}  // namespace gfxocc
