#include "render/columns/cycles.hpp"

#include <cmath>

#include "gfxocc/names.hpp"
#include "render/columns/kernel.hpp"
#include "render/columns/located.hpp"
#include "render/text/cycles/words.hpp"

namespace gfxocc {
namespace cycle_columns {
namespace {

using K = const Kernel&;
using located::append_list;

/// More digits would only show the model's noise.
Cell rounded(std::optional<double> value, double steps) {
  return value ? Cell(std::round(*value * steps) / steps) : Cell();
}
Cell as_share(std::optional<double> value) { return rounded(value, 10'000); }
Cell as_cycles(std::optional<double> value) { return rounded(value, 10); }

template <auto Field, class Row = decltype(owner_of(Field))>
constexpr Column<Row> share(std::string_view key) {
  return {key, [](const Row& row) { return as_share(row.*Field); }};
}

template <class Row>
constexpr Column<Row> cycles{"cycles", [](const Row& row) { return as_cycles(row.cycles); }};

template <class Row>
constexpr Column<Row> counter{"counter",
                              [](const Row& row) -> Cell { return name_of(row.counter); }};

template <auto Pipe>
constexpr Column<Kernel> busy(std::string_view key) {
  return {key, [](K k) { return as_share(*k.cycles->busy.*Pipe); }};
}

template <WaitKind Kind>
constexpr Column<Kernel> waiting{name_of(Kind),
                                 [](K k) { return as_share(k.cycles->waiting[Kind]); }};

bool has_cycles(K k) { return k.cycles != nullptr; }
bool has_busy(K k) { return k.cycles && k.cycles->busy; }
Cell basis_of(K k) { return k.cycles->profile ? "measured" : "estimated"; }

// clang-format off
constexpr auto accesses = std::to_array<Column<AwaitedAccess>>({
    field<&AwaitedAccess::address>("address"), located::file<AwaitedAccess>, located::line<AwaitedAccess>,
    counter<AwaitedAccess>, field<&AwaitedAccess::trips_ahead>("trips_ahead"),
    field<&AwaitedAccess::instructions_between>("instructions_between"),
    {"needs_address", [](const AwaitedAccess& a) { return a.needs_address ? Cell(*a.needs_address) : Cell(); }},
});

constexpr auto waits = std::to_array<Column<WaitCycles>>({
    field<&WaitCycles::address>("address"), located::file<WaitCycles>, located::line<WaitCycles>,
    counter<WaitCycles>, cycles<WaitCycles>, share<&WaitCycles::share>("share"),
    share<&WaitCycles::estimated_share>("estimated_share"),
    {.key = "loads",  .append_json = [](const WaitCycles& w, Buffer& out) { append_list(accesses, w.loads, out); }},
    {.key = "stores", .append_json = [](const WaitCycles& w, Buffer& out) { append_list(accesses, w.stores, out); }},
});

constexpr auto lines = std::to_array<Column<LineCycles>>({
    located::file<LineCycles>, located::line<LineCycles>, cycles<LineCycles>,
    share<&LineCycles::share>("share"), share<&LineCycles::waiting>("waiting"),
    {"waits_for", [](const LineCycles& l) { return Cell::named(l.waits_for); }},
});

constexpr auto functions = std::to_array<Column<FunctionCycles>>({
    field<&FunctionCycles::function>("function"), share<&FunctionCycles::share>("share"),
    share<&FunctionCycles::own_share>("own_share"),
});

constexpr auto instructions = std::to_array<Column<InstructionCycles>>({
    field<&InstructionCycles::address>("address"), located::file<InstructionCycles>,
    located::line<InstructionCycles>, field<&InstructionCycles::text>("text"), cycles<InstructionCycles>,
    share<&InstructionCycles::share>("share"), share<&InstructionCycles::waiting>("waiting"),
});

constexpr std::array pipes{
    busy<&PipeShares::matrix>("matrix"), busy<&PipeShares::valu>("valu"), busy<&PipeShares::salu>("salu"),
    busy<&PipeShares::lds>("lds"), busy<&PipeShares::vmem>("vmem")};

constexpr std::array wait_kinds{
    waiting<WaitKind::vmem>, waiting<WaitKind::lds>, waiting<WaitKind::smem>, waiting<WaitKind::barrier>,
    waiting<WaitKind::issue>};

constexpr auto trip = std::to_array<Column<Kernel>>({
    {"basis",          basis_of},
    {"profile",        [](K k) { return Cell::named(k.cycles->profile); }},
    {"is_loop",        [](K k) -> Cell { return k.cycles->is_loop; }},
    {"address",        [](K k) -> Cell { return k.cycles->address; }},
    {"file",           [](K k) { return located::file_of(k.cycles->location); }},
    {"line",           [](K k) { return located::line_of(k.cycles->location); }},
    {"kernel_share",   [](K k) { return as_share(k.cycles->kernel_share); }},
    {"waves_per_simd", [](K k) -> Cell { return k.cycles->waves_per_simd; }},
    {"per_trip",       [](K k) { return as_cycles(k.cycles->per_trip); }},
    group<Kernel>("busy", has_busy, pipes, "busy_"),
    group<Kernel>("waiting", nullptr, wait_kinds, "waiting_"),
    {.key = "waits",     .append_json = [](K k, Buffer& out) { append_list(waits, k.cycles->waits, out); }},
    {.key = "lines",     .append_json = [](K k, Buffer& out) { append_list(lines, k.cycles->lines, out); }},
    {.key = "functions", .append_json = [](K k, Buffer& out) { append_list(functions, k.cycles->functions, out); }},
    {.key = "instructions", .presence = Presence::if_known,
     .append_json = [](K k, Buffer& out) { append_list(instructions, k.cycles->instructions, out); },
     .has = [](K k) { return !k.cycles->instructions.empty(); }},
});

constexpr auto overview = std::to_array<Column<Kernel>>({
    {.heading = "KERNEL", .fit = Fit::name, .show = [](K k) -> Shown { return display_name(k); }},
    {.heading = "TARGET", .fit = Fit::left, .show = [](K k) -> Shown { return full_target(k); }},
    {.get = basis_of, .heading = "BASIS", .fit = Fit::left, .has = has_cycles},
    {.get = [](K k) -> Cell { return k.cycles->waves_per_simd; }, .heading = "WAVES", .has = has_cycles},
    {.heading = "CYCLES/TRIP", .show = [](K k) -> Shown { return cycles_text(k.cycles->per_trip); }, .has = has_cycles},
    {.heading = "BUSIEST PIPE", .fit = Fit::left, .show = [](K k) -> Shown { return describe_busiest(*k.cycles->busy); }, .has = has_busy},
    {.heading = "WAITS MOST FOR", .fit = Fit::left, .show = [](K k) -> Shown { return describe_longest(k.cycles->waiting); }, .has = has_cycles},
});

constexpr auto owner = in_a_row(identity_columns, std::to_array<Column<Kernel>>({
    {"basis", basis_of},
    {"waves_per_simd", [](K k) -> Cell { return k.cycles->waves_per_simd; }},
    {"per_trip",       [](K k) { return as_cycles(k.cycles->per_trip); }},
    group<Kernel>("busy", has_busy, pipes, "busy_"),
    group<Kernel>("waiting", nullptr, wait_kinds, "waiting_"),
}));
// clang-format on

template <class Row>
void append_rows(const Kernel* kernel, Columns<Row> columns, std::vector<Row> Cycles::* list,
                 Buffer& out) {
  const bool has_rows = kernel != nullptr && kernel->cycles;
  located::append_csv_lines<Row>(owner, kernel, columns,
                                 has_rows ? *kernel->cycles.*list : std::span<const Row>(), out);
}

}  // namespace
}  // namespace cycle_columns

Columns<Kernel> columns_with_cycles() {
  static const auto all = kernel_columns_and(
      std::array{group<Kernel>("cycles", cycle_columns::has_cycles, cycle_columns::trip, "")});
  return all;
}

Columns<Kernel> cycles_overview_columns() { return cycle_columns::overview; }

void append_line_cycles_rows(const Kernel* kernel, Buffer& out) {
  cycle_columns::append_rows<LineCycles>(kernel, cycle_columns::lines, &Cycles::lines, out);
}

void append_instruction_cycles_rows(const Kernel* kernel, Buffer& out) {
  cycle_columns::append_rows<InstructionCycles>(kernel, cycle_columns::instructions,
                                                &Cycles::instructions, out);
}

}  // namespace gfxocc
