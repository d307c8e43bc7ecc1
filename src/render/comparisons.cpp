#include "render/comparisons.hpp"

#include <llvm/ADT/StringExtras.h>

#include "compare/digests.hpp"
#include "compare/review.hpp"
#include "gfxocc/advice.hpp"
#include "gfxocc/code_change.hpp"
#include "gfxocc/names.hpp"
#include "model/note_code.hpp"
#include "render/columns/code_change.hpp"
#include "render/columns/digest.hpp"
#include "render/columns/kernel.hpp"
#include "render/data/json_document.hpp"
#include "render/data/sarif.hpp"
#include "render/escape.hpp"
#include "render/html/pages.hpp"
#include "render/text/code_changes.hpp"
#include "render/text/column_table.hpp"
#include "render/text/footnotes.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

const Kernel& subject(const Change& change) { return change.kernel(); }
const Kernel& subject(const Finding& finding) { return *finding.kernel; }
const Kernel& subject(const Allowed& allowed) { return *allowed.kernel; }

/// Name and target alone are not unique, so a row is known by these five.
template <class Row, std::size_t Size>
constexpr auto after_identity(const std::array<Column<Row>, Size>& own) {
  using R = const Row&;
  // clang-format off
  return in_a_row(std::to_array<Column<Row>>({
      {"name",            [](R r) -> Cell { return subject(r).name; }, "KERNEL", Fit::name, [](R r) -> Shown { return display_name(subject(r)); }},
      {"target",          [](R r) -> Cell { return subject(r).target; }, "TARGET", Fit::left, [](R r) -> Shown { return full_target(subject(r)); }},
      {"target_features", [](R r) -> Cell { return subject(r).target_features; }},
      {"file",            [](R r) -> Cell { return subject(r).file; }, "FILE", Fit::name, nullptr, Presence::if_varies},
      {"member",          [](R r) -> Cell { return subject(r).member; }},
  }), own);
  // clang-format on
}

Shown show_verdict(const Change& change) {
  constexpr std::array tones{Tone::bad,   Tone::warning, Tone::plain,
                             Tone::plain, Tone::good,    Tone::faint};
  return {std::string(name_of(change.verdict)), tones.at(static_cast<std::size_t>(change.verdict))};
}

template <const Kernel* Change::* Side>
constexpr Column<Change> side(std::string_view key) {
  return {.key = key,
          .append_json = [](const Change& c,
                            Buffer& out) { append_json_object(kernel_columns(), *(c.*Side), out); },
          .has = [](const Change& c) { return c.*Side != nullptr; }};
}

template <std::optional<std::vector<AdviceCode>> Change::* Codes>
Cell advice_codes(const Change& change) {
  if (!(change.*Codes)) return {};
  Cell::Words names;
  for (const AdviceCode code : *(change.*Codes)) names.push_back(name_of(code));
  return names;
}

void append_hot_code_change(const Change& change, Buffer& out) {
  out += R"({"before":)";
  append_hot_code(change.before->digest->hot, out);
  out += R"(,"after":)";
  append_hot_code(change.after->digest->hot, out);
  const CyclesOrder order = compare_cycles(*change.before, *change.after);
  constexpr std::array names{"fewer", "alike", "more"};
  out += R"(,"estimated_cycles":)";
  (order.why_not.empty() ? Cell(names.at(order.sign + 1)) : Cell()).append_json(out);
  out += '}';
}

constexpr auto change_columns = after_identity(std::to_array<Column<Change>>({
    {"verdict", [](const Change& c) -> Cell { return name_of(c.verdict); }, "VERDICT", Fit::left,
     show_verdict},
    {"reason", [](const Change& c) -> Cell { return c.reason(); }, "REASON", Fit::left},
    side<&Change::before>("before"),
    side<&Change::after>("after"),
    {.key = "code",
     .presence = Presence::if_known,
     .append_json = append_code_change,
     .has = [](const Change& c) { return c.code != nullptr; }},
    {"identical", [](const Change& c) -> Cell { return c.identical(); }},
    {"findings_added", advice_codes<&Change::findings_added>},
    {"findings_removed", advice_codes<&Change::findings_removed>},
    {.key = "hot_code",
     .presence = Presence::if_known,
     .append_json = append_hot_code_change,
     .has = [](const Change& c) { return c.has_hot_code(); }},
}));

constexpr auto finding_columns = after_identity(std::to_array<Column<Finding>>({
    {"rule", [](const Finding& f) -> Cell { return f.rule; }, "RULE", Fit::left,
     [](const Finding& f) { return Shown(f.rule, Tone::bad); }},
    {"message", [](const Finding& f) -> Cell { return f.message; }, "FINDING", Fit::left},
}));

constexpr auto allowance_columns = after_identity(std::to_array<Column<Allowed>>({
    {"reason", [](const Allowed& a) -> Cell { return a.reason; }, "ALLOWED BECAUSE", Fit::left},
    {"regression", [](const Allowed& a) { return Cell::unless_empty(a.regression); }, "REGRESSION",
     Fit::left, [](const Allowed& a) -> Shown { return a.regression; }, Presence::if_known},
}));

/// Shows the first rows of each table: a screenful in a terminal, and in Markdown as many as keep
/// the whole page within the 65,536 characters of a GitHub comment.
template <class Row>
void write_rows(Page& page, Columns<Row> columns, std::span<const Row> rows,
                std::size_t markdown_bytes) {
  const Output& output = page.output();
  const bool is_comment = output.format == Format::markdown && !output.show_all;
  std::size_t shown = rows.size();
  if (output.abridge || is_comment) shown = std::min<std::size_t>(shown, is_comment ? 1000 : 50);
  Table table = table_of(columns, rows.first(shown));
  if (is_comment) fit_in_markdown(table, markdown_bytes);
  shown = table.rows.size();
  page.table(table);
  if (shown < rows.size())
    page.paragraph(
        formatted("… and {} more; --all, CSV and JSON have every row.", rows.size() - shown),
        Tone::faint);
}

std::string tally(std::span<const Change> changes) {
  std::vector<std::string> counts;
  for (const Verdict verdict : all_verdicts)
    if (const auto count = std::ranges::count(changes, verdict, &Change::verdict))
      counts.push_back(formatted("{} {}", count, name_of(verdict)));
  const auto identical = std::ranges::count_if(changes, [](const Change& change) {
    return change.verdict == Verdict::same && change.identical() == true;
  });
  if (identical > 0) counts.back() += formatted(" ({} with identical code)", identical);
  return llvm::join(counts, ", ");
}

void write_errors(Page& page, std::span<const Error> errors) {
  // A terminal has them on standard error; a comment is read by someone who never sees that.
  if (page.output().format != Format::markdown || errors.empty()) return;
  Table table = table_of(error_columns(), errors);
  fit_in_markdown(table, 3000);
  page.table(table);
}

void write_check_page(Page& page, const Report& report, const CheckResult& result) {
  page.title("gfxocc check " + describe_outcome(report, result));
  write_rows<Finding>(page, finding_columns, result.findings, 32000);
  write_rows<Allowed>(page, allowance_columns, result.allowances, 8000);
  write_rows<Change>(page, change_columns, changes_to_name(result), 12000);
  write_errors(page, report.errors);
  if (result.changes)
    page.paragraph(formatted("Against the baseline: {}.", tally(*result.changes)));
  page.bullets(Footnotes(report.kernels).lines(is_assumption));
  if (!report.config_path.empty())
    page.paragraph(formatted("Configuration: {}", shortened(printable(report.config_path), 300)),
                   Tone::faint);
}

}  // namespace

std::string describe_outcome(const Report& report, const CheckResult& result) {
  std::string outcome = result.findings.empty()
                            ? "passed"
                            : "failed with " + counted(result.findings.size(), "finding");
  if (!report.errors.empty())
    outcome = "failed with " + counted(report.errors.size(), "unreadable input");
  return formatted("{}: {}", outcome, counted(report.kernels.size(), "kernel"));
}

void write_diff(const Output& output, const Report& report, std::span<const Change> changes) {
  if (output.format == Format::html) return html::write_diff(output, {"diff"}, report, changes);
  if (output.format == Format::csv) return write_csv<Change>(output, change_columns, changes);
  if (output.format == Format::json) {
    JsonDocument document(output, report.config_path);
    document.list<Kernel>("kernels", kernel_columns(), report.kernels);
    document.list<Change>("changes", change_columns, changes);
    return document.finish(report);
  }
  if (output.format == Format::sarif)
    return write_sarif(output, regression_findings(changes), report.errors);
  Page page(output);
  std::vector<Change> shown;
  std::ranges::copy_if(changes, std::back_inserter(shown), [&](const Change& change) {
    return output.show_all || is_worth_showing(change);
  });
  write_rows<Change>(page, change_columns, shown, 46000);
  write_code_changes(page, shown, 10000);
  write_errors(page, report.errors);
  write_errors(page, report.skipped);
  if (!changes.empty())
    page.paragraph(tally(changes) + (shown.size() == changes.size()
                                         ? ""
                                         : "; --all lists those too, with the room left"));
}

void write_check(const Output& output, const Report& report, const CheckResult& result) {
  if (output.format == Format::html) return html::write_check(output, {"check"}, report, result);
  if (output.format == Format::csv)
    return write_csv<Finding>(output, finding_columns, result.findings);
  if (output.format == Format::sarif) return write_sarif(output, result.findings, report.errors);
  if (output.format == Format::json) {
    JsonDocument document(output, report.config_path);
    document.list<Kernel>("kernels", kernel_columns(), report.kernels);
    document.list<Finding>("findings", finding_columns, result.findings);
    document.list<Allowed>("allowances", allowance_columns, result.allowances);
    if (result.changes) document.list<Change>("changes", change_columns, changes_to_name(result));
    return document.finish(report);
  }
  Page page(output);
  write_check_page(page, report, result);
}

}  // namespace gfxocc
