// The gate for CI.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gfxocc/config.hpp"
#include "gfxocc/diff.hpp"
#include "gfxocc/report.hpp"

namespace gfxocc {

struct Finding {
  const Kernel* kernel = nullptr;
  /// A budget's key in gfxocc.toml, `cannot_launch`, `beyond_allocation`, `forbid`, `regression`,
  /// `not_compared`, `added` or `removed`.
  std::string rule;
  std::string message;
  bool is_about_spills = false;
  Location location{};  ///< Of a fault.
};

/// A change for the worse as a finding.
Finding regression_finding(const Change& change);

/// A kernel to which an entry with a `reason` applies.
struct Allowed {
  const Kernel* kernel = nullptr;
  std::string reason;
  std::string regression;  ///< The change that was let through, if any.
};

/// It points at the kernels that were checked, which must outlive it.
struct CheckResult {
  std::vector<Finding> findings;
  std::vector<Allowed> allowances;
  std::optional<std::vector<Change>> changes;  ///< Absent without a baseline.
};

/// How a build is held against its baseline.
struct BaselineRules {
  Metrics ignored{};
  EnumSet<Verdict> fail_on{};  ///< `added` and `removed`; a regression always fails.
  std::vector<std::string> ignored_advice{};
  /// Codes of advice that fail the gate, with or without a baseline; or `all`. It takes digests.
  std::vector<std::string> forbidden_advice{};
};

/// `budgets` override the configuration, except for entries that have a reason. `baseline` may be
/// null. The caller must also fail on the reports' `errors` and on what they `skipped`.
///
/// Throws UsageError where a pass would mean nothing: an entry that matches no kernel, or a
/// baseline that pairs with none.
CheckResult check(const Report& report, const Config& config, const Budgets& budgets,
                  const Report* baseline, const BaselineRules& rules = {});

}  // namespace gfxocc
