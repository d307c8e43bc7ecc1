#include "compare/review.hpp"

#include <algorithm>

#include "compare/rules.hpp"

namespace gfxocc {

std::vector<Change> changes_to_name(const CheckResult& result) {
  std::vector<Change> changes;
  if (result.changes)
    std::ranges::copy_if(*result.changes, std::back_inserter(changes), [](const Change& change) {
      return change.changes_names() || change.has_ignored();
    });
  return changes;
}

std::vector<Finding> regression_findings(std::span<const Change> changes) {
  std::vector<Finding> findings;
  for (const Change& change : changes)
    if (change.is_regression()) findings.push_back(regression_finding(change));
  return findings;
}

std::vector<const Finding*> gravest(std::span<const Finding> findings, std::size_t most) {
  std::vector<const Finding*> kept;
  for (const Finding& finding : findings) kept.push_back(&finding);
  if (kept.size() <= most) return kept;
  std::ranges::sort(kept, {}, [](const Finding* each) {
    return std::pair(std::ranges::find(check_rules, each->rule, &Rule::name), each);
  });
  kept.resize(most);
  return kept;
}

Location source_of(const Finding& finding) {
  if (finding.location.file) return finding.location;
  const std::span<const Spill> spills = spills_of(*finding.kernel);
  return finding.is_about_spills && !spills.empty() && spills.front().location.file
             ? spills.front().location
             : finding.kernel->definition;
}

}  // namespace gfxocc
