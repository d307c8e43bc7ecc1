#include "render/columns/kernel.hpp"

#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/names.hpp"
#include "model/spill_weight.hpp"
#include "model/words.hpp"
#include "render/columns/from_fields.hpp"
#include "render/columns/launch.hpp"
#include "render/data/records.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using K = const Kernel&;
using KernelColumn = Column<Kernel>;

Shown show_lds(K k) { return Cell(k.all_lds_bytes()).text() + (k.lacks_dynamic_lds() ? "+" : ""); }

Shown show_scratch(K k) {
  return Cell(k.scratch_bytes).text() + (k.dynamic_stack == true ? "+" : "");
}

Shown show_vgpr_spills(K k) {
  return {Cell(k.vgpr_spills).text(), k.vgpr_spills > 0 ? Tone::warning : Tone::plain};
}

Shown show_loop_spills(K k) {
  const std::optional<int> count = loop_spills(k);
  return {Cell(count).text(), count > 0 ? Tone::bad : Tone::plain};
}

Shown show_workgroup_size(K k) {
  const SizeSource from = k.workgroup_size_from;
  return concat(from == SizeSource::bound ? "≤" : "", k.workgroup_size,
                from == SizeSource::assumed ? "?" : "");
}

Shown show_waves(K k) { return waves_bar(k.occupancy->waves_per_simd, unit_of(k).wave_slots); }

Shown show_limit(K k) {
  const std::string limiters = describe(k.occupancy->limited_by);
  if (!k.occupancy->launchable()) return {"cannot launch: " + limiters, Tone::bad};
  return {limiters, k.occupancy->next ? Tone::plain : Tone::faint};
}

Shown show_next_level(K k) {
  if (const auto& next = k.occupancy->next)
    return concat(describe(next->needs, k), " → ", describe_waves(next->waves_per_simd));
  const Unit unit = unit_of(k);
  if (k.occupancy->waves_per_simd == unit.wave_slots) return {};
  const auto better = better_workgroup_size(unit, usage_of(k));
  if (!better) return {};
  return formatted("WG {} → {}", better->workgroup_size, describe_waves(better->waves_per_simd));
}

constexpr auto note_columns = std::to_array<Column<Note>>({
    {"code", [](const Note& note) -> Cell { return std::string_view(note.code); }},
    {"text", [](const Note& note) -> Cell { return std::string_view(note.text); }},
});

Shown show_source(K k) {
  const std::string_view object = object_of(k);
  return {formatted("{}{}{}", k.file.view(), object.empty() ? "" : "!", object), Tone::faint};
}

/// The kernels of one code object share these texts.
template <Text Kernel::*... Members>
bool share(K one, K other) {
  return (((one.*Members).view().data() == (other.*Members).view().data()) && ...);
}

template <auto... Members>
bool agree(K one, K other) {
  return ((one.*Members == other.*Members) && ...);
}

bool have_same_waves(K one, K other) {
  return one.occupancy && other.occupancy &&
         one.occupancy->waves_per_simd == other.occupancy->waves_per_simd &&
         one.compiled_for == other.compiled_for && one.chip == other.chip;
}

bool have_same_limit(K one, K other) {
  return have_same_waves(one, other) && one.occupancy->limited_by == other.occupancy->limited_by &&
         one.occupancy->next.has_value() == other.occupancy->next.has_value();
}

template <auto Member>
Cell cell_of(K k) {
  return k.*Member;
}

// clang-format off
constexpr auto table_columns = std::to_array<KernelColumn>({
    {.heading = "KERNEL",   .fit = Fit::name, .show = [](K k) -> Shown { return display_name(k); }},
    {.heading = "TARGET",   .fit = Fit::left, .show = [](K k) -> Shown { return full_target(k); },
     .look_alike = share<&Kernel::target, &Kernel::target_features>},
    {.get = cell_of<&Kernel::vgprs>, .heading = "VGPR"},
    {.get = cell_of<&Kernel::agprs>, .heading = "AGPR",
     .look_alike = agree<&Kernel::agprs>},
    {.get = cell_of<&Kernel::sgprs>, .heading = "SGPR"},
    {.heading = "LDS",      .show = show_lds,
     .look_alike = agree<&Kernel::lds_bytes, &Kernel::dynamic_lds_bytes, &Kernel::uses_dynamic_lds>},
    {.heading = "SCRATCH",  .show = show_scratch, .presence = Presence::if_any,
     .look_alike = agree<&Kernel::scratch_bytes, &Kernel::dynamic_stack>},
    {.heading = "VSPILL",   .show = show_vgpr_spills,
     .look_alike = agree<&Kernel::vgpr_spills>},
    {.get = cell_of<&Kernel::sgpr_spills>, .heading = "SSPILL", .presence = Presence::if_any,
     .look_alike = agree<&Kernel::sgpr_spills>},
    {.heading = "IN LOOPS", .show = show_loop_spills, .presence = Presence::if_any,
     .look_alike = agree<&Kernel::spill_code, &Kernel::scratch_bytes, &Kernel::dynamic_stack>},
    {.heading = "WG",       .show = show_workgroup_size,
     .look_alike = agree<&Kernel::workgroup_size, &Kernel::workgroup_size_from>},
    {.heading = "RUNS", .show = [](K k) -> Shown { return k.launch ? Cell(k.launch->dispatches).text() : ""; }, .presence = Presence::if_known,
     .look_alike = agree<&Kernel::launch>},
    {.heading = "TIME", .show = [](K k) { return k.launch ? percent(k.launch->time_share) : ""; }, .presence = Presence::if_known,
     .look_alike = agree<&Kernel::launch>},
    {.heading = "WAVES/SIMD", .fit = Fit::left, .show = show_waves,      .has = has_occupancy, .look_alike = have_same_waves},
    {.heading = "LIMIT",      .fit = Fit::left, .show = show_limit,      .has = has_occupancy, .look_alike = have_same_limit},
    {.heading = "NEXT LEVEL", .fit = Fit::left, .show = show_next_level, .has = has_occupancy},
    {.heading = "FILE",       .fit = Fit::name, .show = show_source, .presence = Presence::if_varies,
     .look_alike = share<&Kernel::file, &Kernel::member>},
});
// clang-format on

constexpr auto columns = in_a_row(columns_of<fields::kernel>, table_columns);

}  // namespace

Columns<Kernel> kernel_columns() { return unrolled<Kernel, columns>(); }

std::vector<Column<Kernel>> kernel_columns_and(Columns<Kernel> own) {
  std::vector all(columns.begin(), columns.end());
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

void append_notes(const Kernel& kernel, Buffer& out) {
  append_json_objects<Note>(note_columns, notes(kernel), out);
}

Cell limiter_names(Limiters limiters) {
  Cell::Words names;
  for (const Limiter limiter : all_limiters)
    if (limiters.has(limiter)) names.push_back(name_of(limiter));
  return names;
}

Shown waves_bar(double waves, int slots) {
  constexpr int length = 8;
  const double share = waves / slots;
  // Only no waves leave the bar empty, and only all of them fill it.
  const int filled = waves == 0 ? 0 : std::max(static_cast<int>(share * length), 1);
  std::string bar;
  for (int at = 0; at < length; ++at) bar += at < filled ? "█" : "·";
  Tone tone = share >= 0.5 ? Tone::good : Tone::warning;
  if (waves == 0) tone = Tone::bad;
  return {formatted("{} {:>2}/{}", bar, describe_waves(waves), slots), tone};
}

}  // namespace gfxocc
