#include "render/html/pages.hpp"

#include <llvm/ADT/STLExtras.h>

#include "gfxocc/advice.hpp"
#include "gfxocc/names.hpp"
#include "render/calls.hpp"
#include "render/html/kernel_fields.hpp"
#include "render/html/pressure.hpp"
#include "render/html/what_if.hpp"
#include "render/json_document.hpp"
#include "render/kernel_columns.hpp"
#include "render/launches.hpp"
#include "render/pressure/columns.hpp"
#include "scan/arrange.hpp"

namespace gfxocc::html {
namespace {

constexpr int curve_points = 400;

using S = const TargetSummary&;
using V = const Variant&;

void write_limiter_counts(Json& json, S summary) {
  json.object([&] {
    for (const auto [limiter, count] : llvm::zip(all_limiters, summary.limited_by))
      if (count > 0) json.attribute(name_of(limiter), count);
  });
}

constexpr auto summary_columns = std::to_array<Column<TargetSummary>>({
    {"target", [](S s) -> Cell { return s.target; }},
    {"kernels", [](S s) -> Cell { return s.kernels; }},
    {"spilling", [](S s) -> Cell { return s.spilling; }},
    {"cannot_launch", [](S s) -> Cell { return s.cannot_launch; }},
    {"median_waves", [](S s) -> Cell { return s.median_waves; }},
    {"wave_slots", [](S s) -> Cell { return s.wave_slots; }},
    {.key = "limited_by", .write_json = write_limiter_counts},
});

constexpr auto variant_columns = std::to_array<Column<Variant>>({
    {"label", [](V v) -> Cell { return v.label(); }},
    {"best", [](V v) -> Cell { return v.best; }},
    {"waves", [](V v) -> Cell { return v.waves; }},
    {"spills", [](V v) -> Cell { return v.spills; }},
});

/// A table that stands beside the kernels.
struct Aside {
  std::string_view title;
  Table table;
  bool is_problem = false;
};

struct Contents {
  std::string_view command;
  std::span<const Kernel> kernels;     ///< One for each row of `table`.
  std::span<const Kernel> summarised;  ///< Those that the overview counts.
  Table table;
  std::vector<Aside> asides;
  std::string_view config_path;
  std::vector<const Kernel*> before;  ///< In a diff, each row's old kernel if it has two.
  std::span<const Variant> variants;
};

template <class Row>
void write_rows(Json& json, std::string_view key, Columns<Row> columns, std::span<const Row> rows) {
  json.attributeArray(key, [&] {
    for (const Row& row : rows) write_object(json, columns, row);
  });
}

void append_shown(const Shown& cell, std::string& out) {
  constexpr std::array tones{"plain", "strong", "faint", "good", "warning", "bad"};
  Cell(Cell::Words{cell.text, tones.at(static_cast<std::size_t>(cell.tone))}).append_json(out);
}

/// The frame's keys are the columns' positions.
void write_table(Json& json, const Table& table, int jobs) {
  constexpr std::array fits{"left", "right", "name"};
  json.attribute("length", table.rows.size());
  json.attributeArray("headings", [&] {
    for (const Heading& heading : table.headings)
      json.object([&] {
        json.attribute("text", heading.text);
        json.attribute("fit", fits.at(static_cast<std::size_t>(heading.fit)));
      });
  });
  std::vector<Field> fields;
  fields.reserve(table.headings.size());
  for (std::size_t at = 0; at < table.headings.size(); ++at)
    fields.push_back({std::to_string(at), [&table, at](std::size_t row, std::string& out) {
                        append_shown(table.rows[row][at], out);
                      }});
  json.attributeBegin("cells");
  write_frame(json, fields, table.rows.size(), jobs);
  json.attributeEnd();
}

void write_kernels(Json& json, const Contents& contents, int jobs) {
  std::vector<const Kernel*> kernels;
  kernels.reserve(contents.kernels.size());
  for (const Kernel& kernel : contents.kernels) kernels.push_back(&kernel);
  std::vector<Field> fields = kernel_fields(kernels);
  fields.push_back(pressure_field(contents.kernels));
  json.attributeBegin("kernels");
  write_frame(json, fields, kernels.size(), jobs);
  json.attributeEnd();

  if (contents.before.empty()) return;
  json.attributeBegin("before");
  write_frame(json, kernel_fields(contents.before), contents.before.size(), jobs);
  json.attributeEnd();
}

void write_page(const Output& output, const Contents& contents) {
  write_document(output, [&](Json& json) {
    json.attribute("version", json_text(version()));
    json.attribute("command", json_text(contents.command));
    json.attribute("config", json_text(contents.config_path));
    json.attributeObject("limiters", [&] {
      for (const Limiter limiter : all_limiters)
        json.attribute(name_of(limiter), json_text(label_of(limiter)));
    });
    json.attributeObject("table", [&] { write_table(json, contents.table, output.jobs); });
    write_kernels(json, contents, output.jobs);
    write_rows<TargetSummary>(json, "summaries", summary_columns, summarise(contents.summarised));
    write_rows<Variant>(json, "variants", variant_columns, contents.variants);
    json.attributeArray("asides", [&] {
      for (const Aside& aside : contents.asides)
        if (!aside.table.rows.empty())
          json.object([&] {
            json.attribute("title", json_text(aside.title));
            json.attribute("is_problem", aside.is_problem);
            write_table(json, aside.table, 1);
          });
    });
    write_what_if(json, contents.kernels);
  });
}

std::vector<Aside> asides_of(const Report& report) {
  Table errors{{{"INPUT", Fit::name}, {"WHY"}}};
  for (const Error& error : report.errors)
    errors.rows.push_back({full_path(error.file, error.member), error.message});
  Table warnings{{{"WARNING"}}};
  for (const std::string& warning : report.warnings) warnings.rows.push_back({warning});

  std::vector<Aside> asides{{"Could not be read", errors, true}, {"Warnings", warnings, true}};
  if (report.unmatched)
    asides.push_back({"Launches that match no single kernel",
                      table_of<UnmatchedLaunch>(unmatched_columns(), *report.unmatched), true});
  if (report.functions)
    asides.push_back(
        {"Device functions", table_of<Function>(function_columns(), *report.functions)});
  return asides;
}

/// Adds the columns of `pressure`'s own table that say more than the usual ones.
void add_pressure_columns(Table& table, std::span<const Kernel> kernels) {
  std::vector<Column<Kernel>> columns;
  for (const Column<Kernel>& column : pressure_overview_columns())
    if (column.has != nullptr) columns.push_back(column);
  add_columns<Kernel>(table, columns, kernels);
}

}  // namespace

void request_curves(PressureOptions& options) {
  options.depth = PressureDepth::peaks;
  options.curve_points = curve_points;
  options.read_source = true;
}

void write_report(const Output& output, std::string_view command, const Report& report) {
  const std::span<const Kernel> kernels = report.kernels;
  Table table = table_of(kernel_columns(), kernels);
  if (command == "pressure") add_pressure_columns(table, kernels);
  write_page(output, {.command = !kernels.empty() && kernels[0].is_calculation ? "calc" : command,
                      .kernels = kernels,
                      .summarised = kernels,
                      .table = std::move(table),
                      .asides = asides_of(report),
                      .config_path = report.config_path});
}

void write_diff(const Output& output, const Report& report, std::span<const Change> changes) {
  Contents contents{.command = "diff",
                    .summarised = report.kernels,
                    .asides = asides_of(report),
                    .config_path = report.config_path};
  std::vector<Kernel> kernels;
  std::vector<Shown> verdicts;
  std::vector<Shown> reasons;
  for (const Change& change : changes) {
    kernels.push_back(change.kernel());
    contents.before.push_back(change.after != nullptr ? change.before : nullptr);
    verdicts.emplace_back(std::string(name_of(change.verdict)));
    reasons.emplace_back(change.reason);
  }
  contents.kernels = kernels;
  add_column(contents.table, {"VERDICT"}, Presence::always, std::move(verdicts));
  add_columns<Kernel>(contents.table, kernel_columns(), kernels);
  add_column(contents.table, {"REASON"}, Presence::always, std::move(reasons));
  write_page(output, contents);
}

void write_sweep(const Output& output, std::span<const Variant> variants) {
  std::vector<Kernel> kernels;
  std::vector<Shown> labels;
  Table failures{{{"VARIANT"}, {"ERROR"}}};
  for (V variant : variants) {
    if (variant.error) failures.rows.push_back({variant.label(), *variant.error});
    for (const Kernel& kernel : variant.kernels) {
      kernels.push_back(kernel);
      // Its file was a temporary one, with another name in every run.
      kernels.back().file = kernels.back().member = {};
      labels.emplace_back(variant.label(), variant.best ? Tone::good : Tone::plain);
    }
  }
  Contents contents{.command = "sweep",
                    .kernels = kernels,
                    .summarised = kernels,
                    .asides = {{"Variants that failed", failures, true}},
                    .variants = variants};
  add_column(contents.table, {"VARIANT"}, Presence::always, std::move(labels));
  add_columns<Kernel>(contents.table, kernel_columns(), kernels);
  write_page(output, contents);
}

}  // namespace gfxocc::html
