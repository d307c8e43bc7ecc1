#include "render/sweep.hpp"

#include "render/html/pages.hpp"
#include "render/json_document.hpp"
#include "render/kernel_columns.hpp"

namespace gfxocc {
namespace {

using V = const Variant&;

void write_settings(llvm::json::OStream& json, V variant) {
  json.object([&] {
    for (const auto& [name, value] : variant.settings) json.attribute(name, json_text(value));
  });
}

void write_kernels(llvm::json::OStream& json, V variant) {
  json.array([&] {
    for (const Kernel& kernel : variant.kernels) write_object(json, kernel_columns(), kernel);
  });
}

constexpr auto variant_columns = std::to_array<Column<Variant>>({
    {.key = "settings", .get = [](V v) -> Cell { return v.label(); }, .write_json = write_settings},
    {"best", [](V v) -> Cell { return v.best; }},
    {"error", [](V v) -> Cell { return v.error; }},
    {.key = "kernels", .write_json = write_kernels},
});

void write_csv_rows(const Output& output, std::span<const Variant> variants) {
  std::string text;
  append_csv_names<Variant>(variant_columns, "", text);
  append_csv_names(kernel_columns(), "", text);
  text.back() = '\n';
  for (V variant : variants)
    for (std::size_t at = 0; at < std::max<std::size_t>(variant.kernels.size(), 1); ++at) {
      append_csv_fields<Variant>(variant_columns, &variant, text);
      append_csv_fields(kernel_columns(), variant.kernels.empty() ? nullptr : &variant.kernels[at],
                        text);
      text.back() = '\n';
    }
  output.write(text);
}

void write_page(Page& page, std::span<const Variant> variants) {
  std::vector<Kernel> kernels;
  std::vector<Shown> marks;
  std::vector<Shown> labels;
  Table failures{{{"FAILED"}, {"ERROR"}}};
  for (V variant : variants) {
    if (variant.error) failures.rows.push_back({{variant.label(), Tone::bad}, *variant.error});
    for (const Kernel& kernel : variant.kernels) {
      kernels.push_back(kernel);
      // The settings say where it is from.
      kernels.back().file = kernels.back().member = {};
      marks.emplace_back(variant.best ? "best" : "", Tone::good);
      labels.emplace_back(variant.label());
    }
  }
  Table table;
  add_column(table, {""}, Presence::always, std::move(marks));
  add_column(table, {"VARIANT"}, Presence::always, std::move(labels));
  add_columns<Kernel>(table, kernel_columns(), kernels);
  page.table(std::move(table));
  page.table(std::move(failures));
  if (!kernels.empty())
    page.paragraph(
        "best: no other variant gives more waves without more spills, or fewer spills without "
        "fewer waves. "
        "More waves is not always faster, so time these on a GPU.",
        Tone::faint);
}

}  // namespace

void write_sweep(const Output& output, std::span<const Variant> variants) {
  if (output.format == Format::html) return html::write_sweep(output, variants);
  if (output.format == Format::csv) return write_csv_rows(output, variants);
  if (output.format == Format::json) {
    JsonDocument document(output);
    document.list<Kernel>("kernels", kernel_columns(), {});
    document.list<Variant>("variants", variant_columns, variants);
    return document.finish({});
  }
  Page page(output);
  write_page(page, variants);
}

}  // namespace gfxocc
