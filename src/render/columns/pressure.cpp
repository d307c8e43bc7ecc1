#include "render/columns/pressure.hpp"

#include "gfxocc/demand.hpp"
#include "gfxocc/loops.hpp"
#include "gfxocc/names.hpp"
#include "render/columns/kernel.hpp"
#include "render/columns/located.hpp"
#include "render/columns/loop.hpp"
#include "render/text/pressure/words.hpp"

namespace gfxocc {
namespace {

using namespace located;
using K = const Kernel&;

template <class Row, int Registers::* Count>
constexpr Column<Row> live(std::string_view key) {
  return {key, [](const Row& row) -> Cell { return row.live.*Count; }};
}

template <int Registers::* Count>
constexpr Column<Kernel> peak_of(std::string_view key) {
  return {key, [](K k) -> Cell { return k.pressure->peak.*Count; }};
}

bool has_pressure(K k) { return k.pressure != nullptr; }
bool has_site(K k) { return k.pressure && k.pressure->at; }
bool is_mir(K k) { return k.pressure->before_allocation.has_value(); }
bool is_measured_code(K k) { return has_site(k) && !is_mir(k); }
bool has_main_loop(K k) { return k.loops && k.loops->main; }
const LoopFacts& main_loop_of(K k) { return k.loops->all[*k.loops->main]; }
const Location& peak_location(K k) { return k.pressure->at->frames.front().location; }

// clang-format off
constexpr std::array frame_columns{field<&Frame::function>("function"), file<Frame>, line<Frame>};

constexpr std::array site_columns{file<Site>, line<Site>, field<&Site::address>("address")};

using G = const LiveGroup&;
constexpr auto group_columns = std::to_array<Column<LiveGroup>>({
    file<LiveGroup>, line<LiveGroup>, field<&LiveGroup::registers>("registers"),
    {"address",      [](G g) { return g.written ? Cell(g.written->first) : Cell(); }},
    {"last_address", [](G g) { return g.written ? Cell(g.written->last) : Cell(); }},
    {"role",         [](G g) { return Cell::named(g.role); }},
    {.key = "last_use", .append_json = [](G g, Buffer& out) { append_json_object<Site>(site_columns, *g.last_use, out); },
     .has = [](G g) { return g.last_use.has_value(); }},
});

constexpr std::array line_columns{
    file<LinePressure>, line<LinePressure>, field<&LinePressure::total_vgprs>("total_vgprs"),
    field<&LinePressure::sgprs>("sgprs"), field<&LinePressure::over_budget>("over_budget")};

constexpr auto range_columns = std::to_array<Column<RangePressure>>({
    {"address",      [](const RangePressure& r) -> Cell { return r.addresses.first; }},
    {"last_address", [](const RangePressure& r) -> Cell { return r.addresses.last; }},
    field<&RangePressure::total_vgprs>("total_vgprs"), field<&RangePressure::sgprs>("sgprs"),
});

constexpr auto spill_columns = std::to_array<Column<Spill>>({
    {"kind", [](const Spill& s) -> Cell { return name_of(s.kind); }},
    file<Spill>, line<Spill>, field<&Spill::loop_depth>("loop_depth"),
    field<&Spill::stores>("stores"), field<&Spill::loads>("loads"),
    {"address",      [](const Spill& s) -> Cell { return s.addresses.first; }},
    {"last_address", [](const Spill& s) -> Cell { return s.addresses.last; }},
    field<&Spill::callee>("callee"),
});

using P = PrivateAccess;
constexpr auto private_columns = std::to_array<Column<P>>({
    file<P>, line<P>, field<&P::loop_depth>("loop_depth"), field<&P::stores>("stores"), field<&P::loads>("loads"),
    {"address",      [](const P& p) -> Cell { return p.addresses.first; }},
    {"last_address", [](const P& p) -> Cell { return p.addresses.last; }},
    field<&P::callee>("callee"),
});

using I = InstructionPressure;
constexpr auto instruction_columns = std::to_array<Column<I>>({
    field<&I::address>("address"), field<&I::text>("text"),
    live<I, &Registers::vgprs>("vgprs"), live<I, &Registers::agprs>("agprs"),
    live<I, &Registers::avgprs>("avgprs"), live<I, &Registers::total_vgprs>("total_vgprs"),
    live<I, &Registers::sgprs>("sgprs"), field<&I::live_before>("live_before"),
    file<I>, line<I>, field<&I::loop_depth>("loop_depth"),
    {"spill", [](const I& i) { return Cell::named(i.spill); }},
});

using S = SchedulerPressure;
constexpr std::array scheduler_columns{
    field<&S::vgprs>("vgprs"), field<&S::agprs>("agprs"), field<&S::sgprs>("sgprs"),
    field<&S::vector_tuple_weight>("vector_tuple_weight"),
    field<&S::scalar_tuple_weight>("scalar_tuple_weight"),
    field<&S::waves_by_vgprs>("waves_by_vgprs"), field<&S::waves_by_sgprs>("waves_by_sgprs"),
    field<&S::waves>("waves")};

using B = const BlockPressure&;
constexpr auto block_columns = std::to_array<Column<BlockPressure>>({
    field<&BlockPressure::name>("name"),
    {.key = "live_in", .append_json = [](B b, Buffer& out) { append_json_object<S>(scheduler_columns, b.live_in, out); }},
    {.key = "peak",    .append_json = [](B b, Buffer& out) { append_json_object<S>(scheduler_columns, b.peak, out); }},
});

constexpr std::array peak{
    peak_of<&Registers::vgprs>("vgprs"), peak_of<&Registers::agprs>("agprs"),
    peak_of<&Registers::avgprs>("avgprs"), peak_of<&Registers::total_vgprs>("total_vgprs"),
    peak_of<&Registers::sgprs>("sgprs")};

constexpr auto site = std::to_array<Column<Kernel>>({
    {"address",    [](K k) -> Cell { return k.pressure->at->address; }},
    {"loop_depth", [](K k) -> Cell { return k.pressure->at->loop_depth; }},
    {"file",       [](K k) { return file_of(peak_location(k)); }},
    {"line",       [](K k) { return line_of(peak_location(k)); }},
    {.key = "frames", .append_json = [](K k, Buffer& out) { append_list(frame_columns, k.pressure->at->frames, out); }},
    {.key = "callee_frames", .presence = Presence::if_known,
     .append_json = [](K k, Buffer& out) { append_list(frame_columns, k.pressure->at->callee_frames, out); },
     .has = [](K k) { return !k.pressure->at->callee_frames.empty(); }},
});

constexpr auto allocation = std::to_array<Column<Kernel>>({
    {"cause",  [](K k) -> Cell { return name_of(k.pressure->allocation->kind); }},
    {"idle",   [](K k) -> Cell { return k.pressure->allocation->idle; }},
    {"callee", [](K k) -> Cell { return k.pressure->allocation->callee; }},
});

constexpr auto demand = std::to_array<Column<Kernel>>({
    {"total_vgprs", [](K k) -> Cell { return k.demand->most->total_vgprs; }},
    {"sgprs",       [](K k) -> Cell { return k.demand->most->sgprs; }},
});

constexpr auto register_cap = std::to_array<Column<Kernel>>({
    {"total_vgprs", [](K k) -> Cell { return k.demand->cap->total_vgprs; }},
    {"set_by",      [](K k) -> Cell { return name_of(k.demand->cap->set_by); }},
    {"waves",       [](K k) -> Cell { return k.demand->cap->waves; }},
});

template <RegisterRole Role>
constexpr Column<Kernel> role{name_of(Role), [](K k) -> Cell { return k.pressure->roles[Role]; }};

constexpr std::array roles{
    role<RegisterRole::accumulator>, role<RegisterRole::loop_invariant>, role<RegisterRole::constant>,
    role<RegisterRole::address>, role<RegisterRole::loaded>, role<RegisterRole::other>};

constexpr auto main_loop = std::to_array<Column<Kernel>>({
    {"index",             [](K k) -> Cell { return k.loops->main; }},
    {"address",           [](K k) -> Cell { return main_loop_of(k).address; }},
    {"file",              [](K k) { return file_of(main_loop_of(k).location); }},
    {"line",              [](K k) { return line_of(main_loop_of(k).location); }},
    {"total_vgprs",       [](K k) -> Cell { return main_loop_of(k).peak.total_vgprs; }},
    {"scratch_spills",    [](K k) -> Cell { return main_loop_of(k).most.spills.scratch; }},
    {"peak_is_elsewhere", [](K k) -> Cell { return k.loops->peak_is_elsewhere; }},
});

constexpr auto pressure = std::to_array<Column<Kernel>>({
    group<Kernel>("peak", nullptr, peak, "peak_"),
    {"approximate", [](K k) -> Cell { return k.pressure->approximate; }},
    group<Kernel>("at", has_site, site, "peak_"),
    {.key = "live_from", .append_json = [](K k, Buffer& out) { append_unrolled<group_columns>(k.pressure->live_from, out); }},
    {.key = "lines", .append_json = [](K k, Buffer& out) { append_unrolled<line_columns>(k.pressure->lines, out); }},
    {.key = "ranges_over_budget", .append_json = [](K k, Buffer& out) { append_list(range_columns, k.pressure->ranges_over_budget, out); }},
    {.key = "then_limited_by", .get = [](K k) -> Cell { return limiter_names(k.pressure->goal->then_limited_by); },
     .has = [](K k) { return k.pressure->goal.has_value(); }},
    group<Kernel>("allocation", [](K k) { return k.pressure->allocation.has_value(); }, allocation, "allocation_"),
    {.key = "spills", .append_json = [](K k, Buffer& out) { append_list(spill_columns, spills_of(k), out); }},
    {"private_accesses", [](K k) { return is_mir(k) ? Cell() : Cell(k.spill_code->private_accesses); }},
    {.key = "vgpr_limit", .get = [](K k) -> Cell { return k.pressure->before_allocation->vgpr_limit; },
     .presence = Presence::if_known, .has = is_mir},
    {.key = "blocks", .presence = Presence::if_known,
     .append_json = [](K k, Buffer& out) { append_list(block_columns, k.pressure->before_allocation->blocks, out); },
     .has = is_mir},
    {.key = "instructions", .presence = Presence::if_known,
     .append_json = [](K k, Buffer& out) { append_list(instruction_columns, k.pressure->instructions, out); },
     .has = [](K k) { return !k.pressure->instructions.empty(); }},
    group<Kernel>("demand", [](K k) { return k.demand && k.demand->most; }, demand, "demand_"),
    group<Kernel>("register_cap", [](K k) { return k.demand && k.demand->cap; }, register_cap, "register_cap_"),
    group<Kernel>("roles", is_measured_code, roles, "role_"),
    group<Kernel>("main_loop", has_main_loop, main_loop, "main_loop_"),
    {.key = "loops", .append_json = [](K k, Buffer& out) { append_json_objects<LoopFacts>(loop_columns(), k.loops->all, out); },
     .has = is_measured_code},
    {.key = "private", .append_json = [](K k, Buffer& out) { append_list(private_columns, k.spill_code->private_scratch, out); },
     .has = is_measured_code},
});

constexpr auto overview = std::to_array<Column<Kernel>>({
    {.heading = "KERNEL", .fit = Fit::name, .show = [](K k) -> Shown { return display_name(k); }},
    {.heading = "TARGET", .fit = Fit::left, .show = [](K k) -> Shown { return full_target(k); }},
    {.get = [](K k) -> Cell { return k.pressure->peak.total_vgprs; }, .heading = "LIVE VGPRS", .has = has_pressure},
    {.get = [](K k) -> Cell { return k.total_vgprs; }, .heading = "OF"},
    {.heading = "IN MAIN LOOP", .show = [](K k) -> Shown { return has_main_loop(k) ? std::to_string(main_loop_of(k).peak.total_vgprs) : ""; },
     .presence = Presence::if_known},
    {.get = [](K k) -> Cell { return k.pressure->peak.sgprs; }, .heading = "LIVE SGPRS", .has = has_pressure},
    {.get = [](K k) -> Cell { return k.spills(); }, .heading = "SPILLS", .presence = Presence::if_any},
    {.heading = "PEAK AT", .fit = Fit::name, .show = [](K k) -> Shown { return describe_peak_site(*k.pressure); },
     .has = has_site},
});
// clang-format on

}  // namespace

Columns<Kernel> columns_with_pressure() {
  static const auto all =
      kernel_columns_and(std::array{group<Kernel>("pressure", has_pressure, pressure, "")});
  return all;
}

Columns<Kernel> pressure_overview_columns() { return overview; }

}  // namespace gfxocc
