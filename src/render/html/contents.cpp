#include "render/html/contents.hpp"

#include "advise/phrases.hpp"
#include "gfxocc/advice.hpp"
#include "gfxocc/assessment.hpp"
#include "render/columns/advice.hpp"
#include "render/columns/family.hpp"
#include "render/columns/summary.hpp"
#include "render/data/json_document.hpp"
#include "render/html/advice.hpp"
#include "render/html/blocks.hpp"
#include "render/html/details.hpp"
#include "render/html/kernel_fields.hpp"
#include "render/html/what_if.hpp"
#include "render/text/column_table.hpp"
#include "render/text/footnotes.hpp"
#include "scan/arrange.hpp"

namespace gfxocc::html {
namespace {

/// The frame's keys are the columns' positions.
void write_table(Json& json, const Table& table, int jobs) {
  json.attribute("length", table.rows.size());
  json.attribute("headings", headings_of(table));
  std::vector<Field> fields;
  fields.reserve(table.headings.size());
  for (std::size_t at = 0; at < table.headings.size(); ++at)
    fields.push_back({std::to_string(at), [&table, at](std::size_t row, Buffer& out) {
                        const Shown& cell = table.rows[row][at];
                        Cell(Cell::Words{cell.text, name_of(cell.tone)}).append_json(out);
                      }});
  write_frame(json, "cells", fields, table.rows.size(), jobs);
}

void write_kernels(Json& json, const Contents& contents, int jobs) {
  std::vector<const Kernel*> kernels;
  kernels.reserve(contents.kernels.size());
  for (const Kernel& kernel : contents.kernels) kernels.push_back(&kernel);
  write_frame(json, "kernels", kernel_fields(kernels), kernels.size(), jobs);
  if (contents.changes.empty()) return;
  for (std::size_t row = 0; row < kernels.size(); ++row) kernels[row] = contents.before(row);
  write_frame(json, "before", kernel_fields(kernels), kernels.size(), jobs);
}

/// `families` has one for each row of the table; a kernel may be in none.
void write_family_table(Json& json, std::span<const Kernel> kernels,
                        std::span<const Family> families, const Table& table) {
  std::vector<std::optional<int>> family_of_row(kernels.size());
  for (int index = 0; index < std::ssize(families); ++index)
    for (const Kernel* kernel : families[index].kernels)
      family_of_row[kernel - kernels.data()] = index;
  const Field index =
      field_of("index", family_of_row, [](std::optional<int> at) { return Cell(at); });
  json.attributeObject("families", [&] {
    write_table(json, table, 1);
    write_frame(json, "of_kernel", {&index, 1}, kernels.size(), 1);
  });
}

/// Where there is advice, only the families that have some, best first.
void write_families(Json& json, std::span<const Kernel> kernels) {
  if (std::ranges::none_of(kernels, has_advice)) {
    const std::vector<Family> families = group_families(kernels);
    return write_family_table(json, kernels, families,
                              table_of<Family>(family_columns(), families));
  }
  const std::vector<FamilyAdvice> advised = advise_on_families(kernels);
  std::vector<Family> families;
  families.reserve(advised.size());
  for (const FamilyAdvice& each : advised) families.push_back(each.family);
  write_family_table(json, kernels, families,
                     table_of<FamilyAdvice>(family_advice_columns(), advised));
}

void write_origin(Json& json, const Origin& origin) {
  json.attributeObject("origin", [&] {
    json.attribute("inputs", texts_of(origin.inputs));
    json.attributeArray("options", [&] {
      for (const std::vector<std::string>& words : origin.options) json.value(texts_of(words));
    });
    json.attribute("found", origin.found);
  });
}

void write_names(Json& json) {
  json.attributeObject("limiters", [&] {
    for (const Limiter limiter : all_limiters)
      json.attribute(name_of(limiter), json_text(label_of(limiter)));
  });
  json.attributeArray("verdicts", [&] {
    for (const char* result : {"failed", "allowed", "passed"}) json.value(result);
    for (const Verdict verdict : all_verdicts) json.value(json_text(name_of(verdict)));
    for (const AssessedAs each : {AssessedAs::advice, AssessedAs::incomplete, AssessedAs::clear})
      json.value(json_text(name_of(each)));
  });
}

void write_notes(Json& json, std::span<const Kernel> kernels) {
  std::vector<std::string> notes = Footnotes(kernels).lines();
  if (const auto count = std::ranges::count_if(kernels, &Kernel::has_default_bound))
    notes.insert(notes.begin(), advising::sentence(describe_default_bounds(count)));
  json.attribute("notes", texts_of(notes));
  json.attribute("default_bound_note", advising::sentence(describe_default_bounds(1)));
}

void write_asides(Json& json, std::span<const Aside> asides) {
  json.attributeArray("asides", [&] {
    for (const Aside& aside : asides)
      if (!aside.table.rows.empty())
        json.object([&] {
          json.attribute("title", json_text(aside.title));
          json.attribute("is_problem", aside.is_problem);
          write_table(json, aside.table, 1);
        });
  });
}

}  // namespace

void write_contents(const Output& output, const Origin& origin, const Contents& contents) {
  const bool is_calculator = !contents.kernels.empty() && contents.kernels.front().is_calculation;
  write_document(output, [&](Json& json) {
    json.attribute("version", json_text(version()));
    json.attribute("command", json_text(is_calculator ? "calc" : origin.command));
    json.attribute("title", json_text(contents.title));
    json.attribute("config", json_text(contents.config_path));
    write_origin(json, origin);
    write_names(json);
    json.attributeObject("table", [&] { write_table(json, contents.table, output.jobs); });
    write_kernels(json, contents, output.jobs);
    if (contents.has_families) write_families(json, contents.kernels);
    json.attribute("groups", llvm::json::Array(contents.groups));
    json.attribute("caveats", llvm::json::Array(contents.caveats));
    write_details(json, origin, contents);
    write_rules(json);
    write_attribute(json, "summaries", [&](Buffer& out) {
      append_json_objects<TargetSummary>(summary_columns(), summarise(contents.summarised), out);
    });
    write_notes(json, contents.summarised);
    write_asides(json, contents.asides);
    write_what_if(json, contents.kernels);
  });
}

}  // namespace gfxocc::html
