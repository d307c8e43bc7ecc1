#include "render/sweep.hpp"

#include "render/columns/kernel.hpp"
#include "render/data/json_document.hpp"
#include "render/text/column_table.hpp"
#include "render/text/variant_rows.hpp"

namespace gfxocc {
namespace {

using V = const Variant&;
using S = const Standing&;

void append_settings(V variant, Buffer& out) {
  append_json(
      [&](Json& json) {
        json.object([&] {
          for (const auto& [name, value] : variant.settings) json.attribute(name, json_text(value));
        });
      },
      out);
}

void append_kernels(V variant, Buffer& out) {
  append_json_objects<Kernel>(kernel_columns(), variant.kernels, out);
}

constexpr auto idle_columns = std::to_array<Column<IdleSetting>>({
    {"setting", [](const IdleSetting& idle) -> Cell { return std::string_view(idle.setting); }},
    {"reason", [](const IdleSetting& idle) -> Cell { return std::string_view(idle.reason); }},
});

Cell idle_names(S standing) {
  Cell::Words names;
  for (const IdleSetting& idle : standing.no_effect) names.emplace_back(idle.setting);
  return names;
}

constexpr auto standing_columns = std::to_array<Column<Standing>>({
    {"best", [](S s) -> Cell { return s.best; }},
    {"rank", [](S s) -> Cell { return s.rank > 0 ? std::optional(s.rank) : std::nullopt; }},
    {"same_as", [](S s) -> Cell { return s.same_as; }},
    {.key = "no_effect",
     .get = idle_names,
     .append_json =
         [](S s, Buffer& out) {
           append_json_objects<IdleSetting>(idle_columns, s.no_effect, out);
         }},
    {"why_best", [](S s) -> Cell { return s.why_best; }},
});

Cell basis_of(V variant) {
  if (variant.kernels.empty()) return {};
  return std::string_view(variant.is_estimate ? "estimated" : "compiled");
}

Cell kind_of(V variant) {
  constexpr std::array<std::string_view, 3> names{"tried", "unchanged", "real"};
  return names.at(static_cast<std::size_t>(variant.kind));
}

template <Cell (*Get)(V)>
constexpr Column<Variant> only_in_json(std::string_view key) {
  return {.key = key, .append_json = [](V v, Buffer& out) { Get(v).append_json(out); }};
}

constexpr auto variant_columns = std::to_array<Column<Variant>>({
    {.key = "settings",
     .get = [](V v) -> Cell { return v.label(); },
     .append_json = append_settings},
    {"best", [](V v) -> Cell { return v.best; }},
    {"error", [](V v) -> Cell { return v.error; }},
    {.key = "loop_spills",
     .append_json = [](V v, Buffer& out) { Cell(v.loop_spills).append_json(out); }},
    only_in_json<kind_of>("kind"),
    only_in_json<basis_of>("basis"),
    {.key = "kernels", .append_json = append_kernels},
    {.key = "standings",
     .append_json =
         [](V v, Buffer& out) {
           append_json_objects<Standing>(standing_columns, v.standings, out);
         }},
});

constexpr auto basis_column = std::to_array<Column<Variant>>({{"basis", basis_of}});

void write_csv_rows(const Output& output, std::span<const Variant> variants) {
  Buffer text;
  append_csv_names<Variant>(variant_columns, "", text);
  append_csv_names(kernel_columns(), "", text);
  append_csv_names<Variant>(basis_column, "", text);
  append_csv_names<Standing>(standing_columns, "standing_", text);
  text.back() = '\n';
  for (V variant : variants)
    for (std::size_t at = 0; at < std::max<std::size_t>(variant.kernels.size(), 1); ++at) {
      append_csv_fields<Variant>(variant_columns, &variant, text);
      append_csv_fields(kernel_columns(), variant.kernels.empty() ? nullptr : &variant.kernels[at],
                        text);
      append_csv_fields<Variant>(basis_column, &variant, text);
      append_csv_fields<Standing>(
          standing_columns, at < variant.standings.size() ? &variant.standings[at] : nullptr, text);
      text.back() = '\n';
    }
  output.write(text.str());
}

void write_page(Page& page, std::span<const Variant> variants) {
  VariantRows rows(variants, page.output().show_all);
  const auto mark = [](const Shown& label) {
    return Shown(label.tone == Tone::good ? "best" : "", label.tone);
  };
  Table table;
  add_column(table, {""}, Presence::always, cells_of(rows.labels, mark));
  rows.add_to(table);
  page.table(table);
  page.table(rows.idle_settings);
  page.table(rows.failures);
  if (!rows.kernels.empty()) write_sweep_caveats(page, variants);
}

}  // namespace

void write_sweep(const Output& output, std::span<const Variant> variants) {
  const std::span<const Variant> tried =
      variants.first(std::ranges::count(variants, VariantKind::tried, &Variant::kind));

  if (output.format == Format::csv) return write_csv_rows(output, tried);
  if (output.format == Format::json) {
    JsonDocument document(output);
    document.list<Kernel>("kernels", kernel_columns(), {});
    document.list<Variant>("variants", variant_columns, tried);
    document.list<Variant>("references", variant_columns, variants.subspan(tried.size()));
    return document.finish({});
  }
  Page page(output);
  write_page(page, variants);
}

}  // namespace gfxocc
