#include "gfxocc/check.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

#include "compare/lds_ways.hpp"
#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/digest.hpp"
#include "gfxocc/names.hpp"
#include "model/note_code.hpp"
#include "model/spill_weight.hpp"
#include "model/words.hpp"
#include "scan/config_matcher.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using K = const Kernel&;
using Count = std::optional<ByteCount>;

struct Ceiling {
  std::string_view rule;
  std::string_view what;
  Count Budgets::* budget;
  Count (*used)(K);
  bool (*is_lower_bound)(K) = [](K) { return false; };
  /// Decides in place of `used`, where one number does not tell enough.
  std::optional<std::string> (*fault)(K, ByteCount) = nullptr;
  /// Set for a budget of spills: the part of `used` that is in callees.
  ByteCount (*in_callees)(K) = nullptr;
};

ByteCount callee_vgpr_spills(K k) { return k.callee_vgpr_spills.value_or(0); }
ByteCount callee_spills(K k) { return callee_vgpr_spills(k) + k.callee_sgpr_spills.value_or(0); }
Count plus(Count own, ByteCount more) { return own ? Count(*own + more) : own; }

bool may_hide_spills(K k) { return has_input_note(k, NoteCode::hidden_code); }

constexpr auto ceilings = std::to_array<Ceiling>({
    {"max_vgprs", "VGPRs", &Budgets::max_vgprs, [](K k) -> Count { return k.total_vgprs; }},
    {"max_sgprs", "SGPRs", &Budgets::max_sgprs, [](K k) -> Count { return k.sgprs; }},
    {"max_lds", "bytes of LDS", &Budgets::max_lds, [](K k) { return k.all_lds_bytes(); },
     [](K k) { return k.lacks_dynamic_lds() || !k.lds_bytes; }},
    {"max_scratch", "bytes of scratch", &Budgets::max_scratch, [](K k) { return k.scratch_bytes; },
     [](K k) { return k.dynamic_stack == true; }},
    {"max_spills", "spills", &Budgets::max_spills,
     [](K k) { return plus(k.spills(), callee_spills(k)); }, may_hide_spills, nullptr,
     callee_spills},
    {"max_vgpr_spills", "VGPR spills", &Budgets::max_vgpr_spills,
     [](K k) { return plus(k.vgpr_spills, callee_vgpr_spills(k)); }, may_hide_spills, nullptr,
     callee_vgpr_spills},
    {"max_loop_spills", "scratch spill instructions in loops", &Budgets::max_loop_spills,
     [](K k) -> Count { return loop_spills(k); },
     // A dynamic stack is the sign of recursion, or of a callee that cannot be followed.
     [](K k) { return k.dynamic_stack == true || may_hide_spills(k); }, nullptr,
     [](K) { return ByteCount(); }},
    {.rule = "max_lds_ways", .budget = &Budgets::max_lds_ways, .fault = fault_in_lds_ways},
});

struct Terms {
  Budgets budgets;
  bool allow_regression = false;
  std::vector<std::string> reasons;
  std::vector<std::string> ignored_advice;
  std::vector<std::string> forbidden_advice;
};

Terms terms_of(const std::vector<const ConfigEntry*>& entries, const Budgets& given,
               const BaselineRules& rules) {
  Terms terms{.budgets = given,
              .ignored_advice = rules.ignored_advice,
              .forbidden_advice = rules.forbidden_advice};
  for (const ConfigEntry* entry : entries) {
    const auto overlay = [&](auto budget) {
      // A budget that the caller also gives takes the caller's value, unless the entry has a
      // reason.
      if (entry->budgets.*budget)
        terms.budgets.*budget =
            entry->reason.empty() && given.*budget ? given.*budget : entry->budgets.*budget;
    };
    overlay(&Budgets::min_waves);
    for (const Ceiling& ceiling : ceilings) overlay(ceiling.budget);
    if (!entry->reason.empty()) terms.reasons.push_back(entry->reason);
    llvm::append_range(terms.ignored_advice, entry->ignored_advice);
    llvm::append_range(terms.forbidden_advice, entry->forbidden_advice);
    terms.allow_regression = entry->allow_regression.value_or(terms.allow_regression);
  }
  return terms;
}

void check_waves(K kernel, std::optional<double> least, std::vector<Finding>& findings) {
  if (!kernel.occupancy) {
    if (least)
      findings.push_back({&kernel, "min_waves",
                          "its waves are unknown, so the budget cannot be checked: " +
                              notes(kernel).front().text});
    return;
  }
  const Occupancy& occupancy = *kernel.occupancy;
  if (!occupancy.launchable()) {
    findings.push_back({&kernel, "cannot_launch", notes(kernel).front().text});
  } else if (least && occupancy.waves_per_simd < *least) {
    std::string message =
        formatted("{} per SIMD, under the budget of {}; limited by {}",
                  count_waves(occupancy.waves_per_simd), *least, describe(occupancy.limited_by));
    if (occupancy.next)
      message += formatted(" ({} → {})", describe(occupancy.next->needs, kernel),
                           describe_waves(occupancy.next->waves_per_simd));
    if (kernel.has_default_bound())
      message += "; the workgroup size is only the default bound of 1024";
    findings.push_back({&kernel, "min_waves", message});
  } else if (least > 0) {
    // These leave the waves only an upper bound.
    for (const Note& note :
         kernel.lacks_dynamic_lds() || kernel.is_calculation ? notes(kernel) : std::vector<Note>())
      if (is(note, NoteCode::dynamic_lds_unknown) || is(note, NoteCode::assumed_counts))
        findings.push_back(
            {&kernel, "min_waves",
             formatted("at most {} per SIMD, so the budget of {} cannot be checked: {}",
                       count_waves(occupancy.waves_per_simd), *least, note.text)});
  }
}

void check_ceiling(K kernel, const Ceiling& ceiling, ByteCount most,
                   std::vector<Finding>& findings) {
  if (ceiling.fault != nullptr) {
    if (auto fault = ceiling.fault(kernel, most))
      findings.push_back({&kernel, std::string(ceiling.rule), std::move(*fault)});
    return;
  }
  const Count used = ceiling.used(kernel);
  const bool counts_spills = ceiling.in_callees != nullptr;
  const ByteCount in_callees = counts_spills ? ceiling.in_callees(kernel) : 0;
  std::string message;
  if (!used)
    message = formatted("the input does not give its {}, so the budget of {} cannot be checked",
                        ceiling.what, most);
  else if (*used > most)
    message =
        formatted("{} {}{}, over the budget of {}", *used, ceiling.what,
                  in_callees > 0 ? formatted(", {} of them in callees", in_callees) : "", most);
  else if (ceiling.is_lower_bound(kernel))
    message = formatted("{} {} and an unknown amount more, so the budget of {} cannot be checked",
                        *used, ceiling.what, most);
  if (!message.empty())
    findings.push_back({&kernel, std::string(ceiling.rule), message, counts_spills});
}

void check_faults(K kernel, const Terms& terms, std::vector<Finding>& findings) {
  if (terms.forbidden_advice.empty()) return;
  if (!kernel.digest)
    return findings.push_back({&kernel, "forbid",
                               "the input has no machine code that can be read, so the forbidden "
                               "advice cannot be checked"});
  const bool forbids_all = llvm::is_contained(terms.forbidden_advice, "all");
  for (const AdviceCode code : kernel.digest->unjudged)
    if (forbids_all || llvm::is_contained(terms.forbidden_advice, name_of(code)))
      findings.push_back(
          {&kernel, "forbid",
           formatted("it was saved before there was a rule for {}, so that cannot be checked",
                     name_of(code))});
  for (const KnownFault& fault : kernel.digest->faults) {
    const auto& [name, summary] = advice_kinds.at(static_cast<std::size_t>(fault.code));
    if (fault.is_minor || llvm::is_contained(terms.ignored_advice, name) ||
        !(forbids_all || llvm::is_contained(terms.forbidden_advice, name)))
      continue;
    findings.push_back({.kernel = &kernel,
                        .rule = "forbid",
                        .message = formatted("{} [{}]; `gfxocc advise` says what to change",
                                             fault.finding.empty() ? summary : fault.finding, name),
                        .location = fault.location});
  }
}

void check_entry_in_doubt(K kernel, const ConfigEntry& entry, std::vector<Finding>& findings) {
  const auto add = [&](std::string_view rule) {
    findings.push_back(
        {&kernel, std::string(rule),
         formatted("the input does not name its target, so the budget for {} in line {} of the "
                   "configuration cannot be checked; give the target with -t",
                   entry.target, entry.line)});
  };
  if (entry.budgets.min_waves) add("min_waves");
  for (const Ceiling& ceiling : ceilings)
    if (entry.budgets.*ceiling.budget) add(ceiling.rule);
  if (!entry.forbidden_advice.empty()) add("forbid");
}

std::string names_of(Metrics metrics, std::span<const AdviceCode> codes = {}) {
  std::vector<llvm::StringRef> names;
  for (const Metric metric : all_metrics)
    if (metrics.has(metric)) names.emplace_back(name_of(metric));
  for (const AdviceCode code : codes) names.emplace_back(name_of(code));
  return llvm::join(names, ",");
}

std::string with_verdict(const Change& change) {
  return formatted("{}: {}", name_of(change.verdict), change.reason());
}

Finding undecided_finding(const Change& change) {
  return {change.after, "not_compared",
          formatted("it may be worse: {}; pass an input that gives these, update the baseline, or "
                    "accept that with --ignore {}",
                    change.reason(), names_of(change.undecided))};
}

bool is_whole(const Report& report) { return report.errors.empty() && report.skipped.empty(); }

void reject_idle_entries(const Report& report) {
  // An input that could not be read may have held the kernel, and is an error of its own.
  if (report.idle_entries.empty() || !is_whole(report)) return;
  throw UsageError(describe_idle_entry(report) + "; correct or remove it");
}

void reject_unrelated_baseline(const std::vector<Change>& changes, const Report& report,
                               const Report& baseline) {
  if (!is_whole(report) || !is_whole(baseline) || llvm::any_of(changes, [](const Change& change) {
        return change.before != nullptr && change.after != nullptr;
      }))
    return;
  const auto example = [](const Report& of) {
    return of.kernels.empty() ? "none"
                              : formatted("{} on {}", display_name(of.kernels.front()),
                                          full_target(of.kernels.front()));
  };
  throw UsageError(formatted(
      "no kernel of the baseline ({}, ...) pairs with one of the build ({}, ...), so nothing was "
      "compared; pass the right baseline, or rewrite it with --update-baseline",
      example(baseline), example(report)));
}

}  // namespace

Finding regression_finding(const Change& change) {
  std::string message = with_verdict(change);
  if (const std::string names = names_of(change.lost, change.findings_lost);
      !names.empty() && !change.lost.has(Metric::waves))
    message += formatted("; to accept such changes, pass --ignore {}", names);
  const bool is_about_spills = change.lost.has(Metric::vgpr_spills) ||
                               change.lost.has(Metric::sgpr_spills) ||
                               change.lost.has(Metric::loop_spills);
  return {change.after, "regression", message, is_about_spills,
          change.findings_lost.empty()
              ? Location()
              : change.after->digest->find(change.findings_lost.front())->location};
}

CheckResult check(const Report& report, const Config& config, const Budgets& budgets,
                  const Report* baseline, const BaselineRules& rules) {
  reject_idle_entries(report);
  CheckResult result;
  llvm::DenseMap<const Kernel*, const Change*> regressions;
  if (baseline != nullptr) {
    result.changes =
        diff(baseline->kernels, report.kernels, config, rules.ignored, rules.ignored_advice);
    for (const Change& change : *result.changes) {
      if (change.is_regression() || !change.undecided.empty())
        regressions[change.after] = &change;
      else if (rules.fail_on.has(change.verdict))
        result.findings.push_back(
            {&change.kernel(), std::string(name_of(change.verdict)), with_verdict(change)});
    }
    if (result.findings.empty()) reject_unrelated_baseline(*result.changes, report, *baseline);
  }

  const ConfigMatcher matcher(config);
  for (K kernel : report.kernels) {
    const Terms terms = terms_of(matcher.entries_for(kernel), budgets, rules);
    for (const Note& note : kernel.input_notes)
      if (is(note, NoteCode::beyond_allocation))
        result.findings.push_back({&kernel, note.code, note.text});
    check_waves(kernel, terms.budgets.min_waves, result.findings);
    for (const Ceiling& ceiling : ceilings)
      if (const Count most = terms.budgets.*ceiling.budget)
        check_ceiling(kernel, ceiling, *most, result.findings);
    check_faults(kernel, terms, result.findings);
    for (const ConfigEntry* entry : matcher.entries_in_doubt(kernel))
      check_entry_in_doubt(kernel, *entry, result.findings);

    std::string regression;
    if (const Change* change = regressions.lookup(&kernel)) {
      if (terms.allow_regression)
        regression = with_verdict(*change);
      else
        result.findings.push_back(change->is_regression() ? regression_finding(*change)
                                                          : undecided_finding(*change));
    }
    if (!terms.reasons.empty())
      result.allowances.push_back({&kernel, llvm::join(terms.reasons, "; "), regression});
  }
  return result;
}

}  // namespace gfxocc
