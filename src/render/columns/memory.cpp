#include "render/columns/memory.hpp"

#include "gfxocc/memory.hpp"
#include "gfxocc/names.hpp"
#include "render/columns/kernel.hpp"
#include "render/columns/located.hpp"
#include "render/data/records.hpp"
#include "render/text/memory/words.hpp"

namespace gfxocc {
namespace {

using K = const Kernel&;
using L = const LdsAccess&;
using C = const Cure&;

void append_numbers(std::initializer_list<int> numbers, Buffer& out) {
  append_json_array(numbers, out, [&](int number) { Cell(number).append_json(out); });
}

template <auto Member>
constexpr Column<LdsAccess> cost(std::string_view key) {
  return {key, [](L a) { return a.cost ? Cell(*a.cost.*Member) : Cell(); }};
}

// clang-format off
template <class Row>
constexpr auto stride_by_columns = std::to_array<Column<Row>>({
    {"argument", [](const Row& a) -> Cell { return a.stride_by->argument; }},
    {"name",     [](const Row& a) { return Cell::unless_empty(a.stride_by->name); }},
    {"bytes",    [](const Row& a) -> Cell { return a.stride_by->bytes; }},
    {.key = "offset", .get = [](const Row& a) -> Cell { return a.stride_by->offset; }, .presence = Presence::if_known},
});

template <class Row>
constexpr auto run_time_columns = std::to_array<Column<Row>>({
    {"stride_formula", [](const Row& a) { return Cell::unless_empty(a.stride_formula); }},
    group<Row>("stride_by", [](const Row& a) { return a.stride_by.has_value(); }, stride_by_columns<Row>, "stride_by_"),
});

template <class Row>
constexpr auto common_columns = std::to_array<Column<Row>>({
    {"address",        [](const Row& a) -> Cell { return a.address; }},
    {"text",           [](const Row& a) -> Cell { return std::string_view(a.text); }},
    located::file<Row>, located::line<Row>,
    {"loop_depth",     [](const Row& a) -> Cell { return a.loop_depth; }},
    {"kind",           [](const Row& a) -> Cell { return name_of(a.kind); }},
    {"width",          [](const Row& a) -> Cell { return a.width; }},
    {"certainty",      [](const Row& a) -> Cell { return name_of(a.certainty); }},
    {"reason",         [](const Row& a) { return Cell::named(a.reason); }},
    {"reason_address", [](const Row& a) { return a.reason_address ? Cell(*a.reason_address) : Cell(); }},
    {"stride",         [](const Row& a) -> Cell { return a.stride; }},
});

constexpr auto collision_columns = std::to_array<Column<LdsAccess>>({
    {"first_lane",  [](L a) -> Cell { return a.cost->collision->lanes[0]; }},
    {"second_lane", [](L a) -> Cell { return a.cost->collision->lanes[1]; }},
    {"bank",        [](L a) -> Cell { return a.cost->collision->bank; }},
    {"bytes_apart", [](L a) -> Cell { return a.cost->collision->bytes_apart; }},
});

constexpr auto own_lds_columns = std::to_array<Column<LdsAccess>>({
    cost<&BankCost::misaligned>("misaligned"), cost<&BankCost::ways>("ways"),
    cost<&BankCost::cycles>("cycles"), cost<&BankCost::ideal_cycles>("ideal_cycles"),
    cost<&BankCost::extra_cycles>("extra_cycles"), field<&LdsAccess::min_cycles>("min_cycles"),
    group<LdsAccess>("collision", [](L a) { return a.cost && a.cost->collision; }, collision_columns, "collision_"),
    {"evidence", [](L a) { return Cell::named(a.evidence); }},
    field<&LdsAccess::disputed_ways>("disputed_ways"), field<&LdsAccess::assumes_alignment>("assumes_alignment"),
});


constexpr std::array own_global_columns{
    field<&GlobalAccess::segments>("segments"), field<&GlobalAccess::ideal_segments>("ideal_segments")};


// CSV has these behind all the others, which keep their places.
constexpr std::array last_lds_columns{field<&LdsAccess::private_bytes>("private_bytes")};
constexpr std::array last_global_columns{field<&GlobalAccess::base_argument>("base_argument")};
constexpr auto all_lds_columns = in_a_row(common_columns<LdsAccess>, own_lds_columns, run_time_columns<LdsAccess>, last_lds_columns);
constexpr auto all_global_columns = in_a_row(common_columns<GlobalAccess>, own_global_columns, run_time_columns<GlobalAccess>, last_global_columns);

constexpr auto cure_columns = std::to_array<Column<Cure>>({
    {"kind", [](C c) -> Cell { return name_of(c.kind); }},
    field<&Cure::address>("address"),
    located::file<Cure>, located::line<Cure>,
    field<&Cure::array_start>("array_start"), field<&Cure::array_bytes>("array_bytes"),
    field<&Cure::row_bytes>("row_bytes"), field<&Cure::column_bytes>("column_bytes"),
    {"pad_bytes",    [](C c) { return c.kind == Cure::Kind::padding ? Cell(c.pad_bytes) : Cell(); }},
    {"swizzle_rows", [](C c) { return c.kind == Cure::Kind::swizzle ? Cell(c.swizzle_rows) : Cell(); }},
    field<&Cure::accesses>("accesses"), field<&Cure::cycles_before>("cycles_before"),
    field<&Cure::cycles_after>("cycles_after"), field<&Cure::ideal_cycles>("ideal_cycles"),
    field<&Cure::added_bytes>("added_bytes"), field<&Cure::waves_per_simd>("waves_per_simd"),
    {"array",         [](C c) { return Cell::unless_empty(c.array); }},
    {"swizzled_rows", [](C c) { return c.swizzled_rows != 0 ? Cell(c.swizzled_rows) : Cell(); }},
    field<&Cure::keeps_sweeps>("keeps_sweeps"),
});

constexpr auto coverage_columns = std::to_array<Column<Kernel>>({
    {"exact",        [](K k) -> Cell { return k.memory->coverage.exact; }},
    {"up_to",        [](K k) -> Cell { return k.memory->coverage.up_to; }},
    {"unknown",      [](K k) -> Cell { return k.memory->coverage.unknown; }},
    {"not_analysed", [](K k) -> Cell { return k.memory->coverage.not_analysed; }},
});

bool has_memory(K k) { return k.memory != nullptr; }
bool has_shape(K k) { return k.memory->shape.has_value(); }
bool has_cost(K k) { return k.memory && k.memory->worst_lds() != nullptr; }

constexpr auto memory_columns = std::to_array<Column<Kernel>>({
    {.key = "shape", .append_json = [](K k, Buffer& out) { append_numbers({k.memory->shape->x, k.memory->shape->y, k.memory->shape->z}, out); },
     .has = has_shape},
    {.key = "shape_from", .get = [](K k) -> Cell { return k.memory->shape_is_inferred ? "inferred" : name_of(k.memory->shape_from); }, .has = has_shape},
    {"lds_extent", [](K k) -> Cell { return k.memory->lds_extent; }},
    group<Kernel>("coverage", nullptr, coverage_columns, ""),
    {"unknown_calls", [](K k) -> Cell { return k.memory->unknown_calls; }},
    {"settled_by_formula", [](K k) -> Cell { return k.memory->settled_by_formula; }},
    {.key = "lds",    .append_json = [](K k, Buffer& out) { append_json_objects<LdsAccess>(all_lds_columns, k.memory->lds, out); }},
    {.key = "global", .append_json = [](K k, Buffer& out) { append_json_objects<GlobalAccess>(all_global_columns, k.memory->global, out); }},
    {.key = "cures",  .append_json = [](K k, Buffer& out) { append_json_objects<Cure>(cure_columns, k.memory->cures, out); }},
});

constexpr auto overview = std::to_array<Column<Kernel>>({
    {.heading = "KERNEL", .fit = Fit::name, .show = [](K k) -> Shown { return display_name(k); }},
    {.heading = "TARGET", .fit = Fit::left, .show = [](K k) -> Shown { return full_target(k); }},
    {.get = [](K k) -> Cell { return k.memory->lds.size(); }, .heading = "LDS ACCESSES", .has = has_memory},
    {.get = [](K k) -> Cell { return k.memory->coverage.unknown; }, .heading = "UNKNOWN", .has = has_memory},
    {.heading = "WORST", .show = [](K k) { return has_cost(k) ? ways_of(*k.memory->worst_lds()) : Shown(k.memory->lds.empty() ? "-" : "?"); },
     .has = has_memory},
    {.heading = "AT", .fit = Fit::name,
     .show = [](K k) -> Shown { return has_cost(k) && k.memory->worst_lds()->cost->ways > 1 ? place_of(*k.memory->worst_lds()) : ""; }},
});

constexpr auto owner_columns = in_a_row(identity_columns, std::to_array<Column<Kernel>>({
    {"shape", [](K k) { return has_shape(k) ? Cell(text_of(*k.memory->shape)) : Cell(); }},
}));
// clang-format on

/// One of `lds` and `global` is the access itself, and the other is null.
template <class Row>
void append_access_row(K kernel, const Row& access, const LdsAccess* lds,
                       const GlobalAccess* global, Buffer& out) {
  append_csv_fields<Kernel>(owner_columns, &kernel, out);
  out += lds != nullptr ? "lds," : "global,";
  append_csv_fields<Row>(common_columns<Row>, &access, out);
  append_csv_fields<LdsAccess>(own_lds_columns, lds, out);
  append_csv_fields<GlobalAccess>(own_global_columns, global, out);
  append_csv_fields<Row>(run_time_columns<Row>, &access, out);
  append_csv_fields<LdsAccess>(last_lds_columns, lds, out);
  append_csv_fields<GlobalAccess>(last_global_columns, global, out);
  out.back() = '\n';
}

}  // namespace

Columns<Kernel> columns_with_memory() {
  static const auto all =
      kernel_columns_and(std::array{group<Kernel>("memory", has_memory, memory_columns, "")});
  return all;
}

Columns<LdsAccess> lds_access_columns() { return all_lds_columns; }

Columns<Kernel> memory_overview_columns() { return overview; }

void append_access_rows(const Kernel* kernel, Buffer& out) {
  if (kernel == nullptr) {
    append_csv_names<Kernel>(owner_columns, "", out);
    out += "space,";
    append_csv_names<LdsAccess>(common_columns<LdsAccess>, "", out);
    append_csv_names<LdsAccess>(own_lds_columns, "", out);
    append_csv_names<GlobalAccess>(own_global_columns, "", out);
    append_csv_names<LdsAccess>(run_time_columns<LdsAccess>, "", out);
    append_csv_names<LdsAccess>(last_lds_columns, "", out);
    append_csv_names<GlobalAccess>(last_global_columns, "", out);
    out.back() = '\n';
    return;
  }
  if (!kernel->memory) return;
  for (const LdsAccess& each : kernel->memory->lds)
    append_access_row(*kernel, each, &each, nullptr, out);
  for (const GlobalAccess& each : kernel->memory->global)
    append_access_row(*kernel, each, nullptr, &each, out);
}

}  // namespace gfxocc
