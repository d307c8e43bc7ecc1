#include "render/html/pages.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "gfxocc/assessment.hpp"
#include "render/columns/cycles.hpp"
#include "render/columns/function.hpp"
#include "render/columns/kernel.hpp"
#include "render/columns/launch.hpp"
#include "render/columns/memory.hpp"
#include "render/columns/pressure.hpp"
#include "render/comparisons.hpp"
#include "render/data/json_document.hpp"
#include "render/html/blocks.hpp"
#include "render/html/contents.hpp"
#include "render/text/column_table.hpp"
#include "render/text/pressure/words.hpp"
#include "render/text/variant_rows.hpp"
#include "support/format.hpp"

namespace gfxocc::html {
namespace {

/// More than a screenful is a library.
constexpr std::size_t most_without_families = 20;

std::vector<Aside> asides_of(const Report& report) {
  Table warnings{{{"WARNING"}}};
  for (const std::string& warning : report.warnings) warnings.rows.push_back({warning});

  std::vector<Aside> asides{
      {"Could not be read", table_of<Error>(error_columns(), report.errors), true},
      {"Skipped", table_of<Error>(error_columns(), report.skipped), true},
      {"Warnings", warnings, true}};
  if (report.unmatched)
    asides.push_back({"Launches that match no single kernel",
                      table_of<UnmatchedLaunch>(unmatched_columns(), *report.unmatched), true});
  if (report.functions)
    asides.push_back(
        {"Device functions", table_of<Function>(function_columns(), *report.functions)});
  return asides;
}

Contents contents_of(const Report& report, std::span<const Kernel> rows) {
  return {.title = counted(rows.size(), "kernel"),
          .kernels = rows,
          .summarised = report.kernels,
          .asides = asides_of(report),
          .config_path = report.config_path};
}

/// Adds the columns of a command's own table that the usual one lacks.
void add_own_columns(Table& table, Columns<Kernel> own, std::span<const Kernel> kernels) {
  std::vector<Column<Kernel>> columns;
  for (const Column<Kernel>& column : own)
    if (column.has != nullptr &&
        std::ranges::count(kernel_columns(), column.heading, &Column<Kernel>::heading) == 0)
      columns.push_back(column);
  add_columns<Kernel>(table, columns, kernels);
}

void add_advice_columns(Contents& contents, int jobs) {
  const auto verdict = [](const Kernel& k) { return std::string(name_of(assessed_as(k))); };
  const auto finding = [](const Kernel& k) {
    return has_advice(k) ? k.advice->front().finding : "";
  };
  add_column(contents.table, {"VERDICT"}, Presence::always, cells_of(contents.kernels, verdict));
  add_columns(contents.table, kernel_columns(), contents.kernels, jobs);
  add_column(contents.table, {"ADVICE"}, Presence::always, cells_of(contents.kernels, finding));
}

/// The counts of registers would push a trip's figures out of sight.
Table cycles_table(std::span<const Kernel> kernels) {
  Table table = table_of(cycles_overview_columns(), kernels);
  for (Heading& heading : table.headings)
    if (heading.text == "WAVES") heading = {"WAVES/SIMD"};
  for (const Column<Kernel>& column : kernel_columns())
    if (column.heading == "TIME" || column.heading == "FILE")
      add_columns<Kernel>(table, {&column, 1}, kernels);
  return table;
}

/// What a check says of one kernel.
struct Judgement {
  std::string_view result = "passed";
  std::vector<std::string> reasons;
  const Change* change = nullptr;
};

/// Those that failed come first, and then those that were allowed.
llvm::MapVector<const Kernel*, Judgement> judgements_of(const Report& report,
                                                        const CheckResult& result) {
  llvm::MapVector<const Kernel*, Judgement> all;
  const auto judge = [&](const Kernel* kernel, std::string_view outcome, std::string reason) {
    all.insert({kernel, {outcome}}).first->second.reasons.push_back(std::move(reason));
  };
  for (const Finding& finding : result.findings)
    judge(
        finding.kernel, "failed",
        formatted("{}: {}{}", finding.rule, finding.message,
                  finding.location.file ? formatted(" (at {})", describe(finding.location)) : ""));
  for (const Allowed& allowed : result.allowances)
    judge(allowed.kernel, "allowed",
          formatted("allowed{}{}: {}", allowed.regression.empty() ? "" : " despite ",
                    allowed.regression, allowed.reason));
  if (result.changes) {
    for (const Change& change : *result.changes) {
      Judgement& judgement = all[&change.kernel()];
      judgement.change = &change;
      if (change.after == nullptr && judgement.result == "passed")
        judgement.result = name_of(Verdict::removed);
      if (judgement.reasons.empty() && change.is_noteworthy())
        judgement.reasons.push_back(change.reason());
    }
  }
  for (const Kernel& kernel : report.kernels) all.insert({&kernel, {}});
  return all;
}

}  // namespace

void write_report(const Output& output, const Origin& origin, const Report& report) {
  const bool is_advice = origin.command == "advise";
  std::vector<Kernel> by_advice;
  if (is_advice)
    for (const Kernel* kernel : advised_first(report.kernels)) by_advice.push_back(*kernel);
  Contents contents = contents_of(report, is_advice ? by_advice : report.kernels);
  if (is_advice)
    add_advice_columns(contents, output.jobs);
  else if (origin.command == "cycles")
    contents.table = cycles_table(contents.kernels);
  else
    contents.table = table_of(kernel_columns(), contents.kernels, output.jobs);
  if (origin.command == "pressure")
    add_own_columns(contents.table, pressure_overview_columns(), contents.kernels);
  if (origin.command == "memory")
    add_own_columns(contents.table, memory_overview_columns(), contents.kernels);
  contents.has_families = origin.by_family || report.kernels.size() > most_without_families;
  write_contents(output, origin, contents);
}

void write_diff(const Output& output, const Origin& origin, const Report& report,
                std::span<const Change> changes) {
  std::vector<Kernel> kernels;
  for (const Change& change : changes) kernels.push_back(change.kernel());
  const auto verdict = [](const Change& change) { return std::string(name_of(change.verdict)); };
  Contents contents = contents_of(report, kernels);
  for (const Change& change : changes) contents.changes.push_back(&change);
  add_column(contents.table, {"VERDICT"}, Presence::always, cells_of(changes, verdict));
  add_columns<Kernel>(contents.table, kernel_columns(), kernels, output.jobs);
  add_column(contents.table, {"REASON"}, Presence::always, cells_of(changes, &Change::reason));
  write_contents(output, origin, contents);
}

void write_check(const Output& output, const Origin& origin, const Report& report,
                 const CheckResult& result) {
  std::vector<Kernel> kernels;
  std::vector<const Change*> changes;
  std::vector<Shown> results;
  std::vector<Shown> verdicts;
  std::vector<Shown> reasons;
  for (const auto& [kernel, judgement] : judgements_of(report, result)) {
    kernels.push_back(*kernel);
    changes.push_back(judgement.change);
    results.emplace_back(std::string(judgement.result));
    verdicts.emplace_back(judgement.change ? std::string(name_of(judgement.change->verdict)) : "");
    reasons.emplace_back(llvm::join(judgement.reasons, "\n"));
  }
  Contents contents = contents_of(report, kernels);
  contents.title = "Check " + describe_outcome(report, result);
  if (result.changes) contents.changes = std::move(changes);
  add_column(contents.table, {"VERDICT"}, Presence::always, std::move(results));
  add_columns<Kernel>(contents.table, kernel_columns(), kernels, output.jobs);
  add_column(contents.table, {"CHANGE"}, Presence::if_known, std::move(verdicts));
  add_column(contents.table, {"REASON"}, Presence::always, std::move(reasons));
  write_contents(output, origin, contents);
}

void write_sweep(const Output& output, const Origin& origin, std::span<const Variant> variants) {
  VariantRows rows(variants, output.show_all);
  Table table;
  rows.add_to(table);
  write_contents(output, origin,
                 {.title = counted(std::ranges::count(variants, VariantKind::tried, &Variant::kind),
                                   "variant"),
                  .kernels = rows.kernels,
                  .summarised = rows.kernels,
                  .table = std::move(table),
                  .asides = {{"Variants that failed", std::move(rows.failures), true},
                             {"Settings without effect", std::move(rows.idle_settings), false}},
                  .groups = std::move(rows.groups),
                  .caveats = blocks_of([&](Page& page) { write_sweep_caveats(page, variants); })});
}

}  // namespace gfxocc::html
