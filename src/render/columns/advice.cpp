#include "render/columns/advice.hpp"

#include <cmath>

#include "gfxocc/assessment.hpp"
#include "render/columns/kernel.hpp"
#include "render/columns/located.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using A = const Advice&;
using K = const Kernel&;
using F = const FamilyAdvice&;

/// JSON has only those that change.
template <auto Member>
constexpr Column<Advice> changed(std::string_view key) {
  return {.key = key,
          .get = [](A a) -> Cell { return a.change.*Member; },
          .presence = Presence::if_known};
}

template <auto Member>
constexpr Column<Advice> given(std::string_view key, Presence presence = Presence::if_known) {
  return {.key = key, .get = [](A a) -> Cell { return a.gives.*Member; }, .presence = presence};
}

void append_triton_options(A advice, Buffer& out) {
  for (char before = '{'; const auto& [name, value] : advice.change.triton_options) {
    out += std::exchange(before, ',');
    append_json_string(name, out);
    out += ':';
    std::visit([&](const auto& each) { Cell(each).append_json(out); }, value);
  }
  out += '}';
}

/// Three digits are more than the estimate deserves.
Cell share_of(A advice) {
  return advice.share ? Cell(std::round(*advice.share * 1000) / 1000) : Cell();
}

/// The kernels of a family with any advice, so that the rows add up to the page's title.
Shown advised_in(F each) {
  return formatted("{} of {}", count_advised(each.family), each.family.kernels.size());
}

Shown codes_in(F each) {
  const std::string code(name_of(each.advice->code));
  return each.affected == count_advised(each.family)
             ? code
             : formatted("{} in {}, and others", code, each.affected);
}

// clang-format off
constexpr std::array change_columns{
    changed<&SourceChange::max_workgroup_size>("max_workgroup_size"),
    changed<&SourceChange::min_waves_per_eu>("min_waves_per_eu"),
    changed<&SourceChange::sched_strategy>("sched_strategy"),
    changed<&SourceChange::workgroup_size>("workgroup_size"),
    changed<&SourceChange::lds_bytes>("lds_bytes"),
    changed<&SourceChange::total_vgprs>("total_vgprs"),
    changed<&SourceChange::sgprs>("sgprs"),
    changed<&SourceChange::lds_pad_bytes>("lds_pad_bytes"),
    changed<&SourceChange::lds_row_bytes>("lds_row_bytes"),
    changed<&SourceChange::lds_swizzle_rows>("lds_swizzle_rows"),
    changed<&SourceChange::num_warps>("num_warps"),
    changed<&SourceChange::num_stages>("num_stages"),
    Column<Advice>{.key = "triton_options", .presence = Presence::if_known, .append_json = append_triton_options,
                   .has = [](A a) { return !a.change.triton_options.empty(); }},
    Column<Advice>{.key = "aligned_arguments",
                   .get = [](A a) { return a.change.aligned_arguments.empty() ? Cell() : Cell::words(a.change.aligned_arguments); },
                   .presence = Presence::if_known},
    Column<Advice>{.key = "flags", .get = [](A a) { return a.change.flags.empty() ? Cell() : Cell::words(a.change.flags); },
                   .presence = Presence::if_known},
};

constexpr std::array outcome_columns{
    given<&Outcome::waves_per_simd>("waves_per_simd", Presence::always),
    given<&Outcome::total_vgprs>("total_vgprs", Presence::always),
    given<&Outcome::vgpr_spills>("vgpr_spills", Presence::always),
    given<&Outcome::sgpr_spills>("sgpr_spills"),
    given<&Outcome::loop_spills>("loop_spills"),
    given<&Outcome::scratch_bytes>("scratch_bytes"),
    given<&Outcome::lds_bytes>("lds_bytes"),
    given<&Outcome::lds_cycles>("lds_cycles"),
    given<&Outcome::segments>("segments"),
};

constexpr auto piece_columns = std::to_array<Column<Advice>>({
    {"code",     [](A a) -> Cell { return name_of(a.code); }},
    {"basis",    [](A a) -> Cell { return name_of(a.basis); }},
    located::file<Advice>,
    located::line<Advice>,
    {"address",  [](A a) { return a.address ? Cell(*a.address) : Cell(); }},
    {"finding",  [](A a) -> Cell { return std::string_view(a.finding); }},
    {"text",     [](A a) -> Cell { return a.text(); }},
    {"edit",     [](A a) { return Cell::unless_empty(a.edit); }},
    {"evidence", [](A a) { return Cell::words(a.evidence); }},
    group<Advice>("change", nullptr, change_columns, "change_"),
    group<Advice>("gives", nullptr, outcome_columns, "gives_"),
    {"share",    share_of},
    {"minor",    [](A a) -> Cell { return a.is_minor; }},
    {"array",    [](A a) -> Cell { return a.array; }},
    {"share_is_measured", [](A a) -> Cell { return a.share_is_measured; }},
});

constexpr auto gap_columns = std::to_array<Column<Gap>>({
    {"code", [](const Gap& g) -> Cell { return name_of(g.code); }},
    {"text", [](const Gap& g) -> Cell { return std::string_view(g.text); }},
});

template <bool WithMinor>
constexpr auto assessment_columns = std::to_array<Column<Kernel>>({
    {.key = "advice", .append_json = [](K k, Buffer& out) { located::append_list(piece_columns, pieces_of(k, WithMinor), out); },
     .has = [](K k) { return k.advice != nullptr; }},
    {"assessment",   [](K k) -> Cell { return name_of(assessed_as(k)); }},
    {"minor_pieces", [](K k) -> Cell { return minor_advice_of(k).size(); }},
    {.key = "gaps", .append_json = [](K k, Buffer& out) { located::append_list(gap_columns, gaps_of(k), out); }},
});

constexpr auto family_columns = std::to_array<Column<FamilyAdvice>>({
    {.heading = "TIME",
     .show = [](F f) -> Shown { return formatted("{:.1f}%", 100 * *f.family.time_share); },
     .presence = Presence::if_known, .has = [](F f) { return f.family.time_share.has_value(); }},
    {.heading = "FAMILY",  .fit = Fit::name, .show = [](F f) -> Shown { return f.family.name; }},
    {.heading = "KERNELS", .show = advised_in},
    {.heading = "ADVICE",  .fit = Fit::left, .show = codes_in},
    {.heading = "IN THE WORST", .fit = Fit::left, .show = [](F f) -> Shown { return f.advice->finding; }},
});
// clang-format on

/// For a null kernel, the header.
template <bool WithMinor>
void append_advice_rows(const Kernel* kernel, Buffer& out) {
  located::append_csv_lines<Advice>(
      identity_columns, kernel, piece_columns,
      kernel != nullptr ? pieces_of(*kernel, WithMinor) : std::vector<Advice>(), out);
}

template <bool WithMinor>
KernelView view_with_advice() {
  static const auto all = kernel_columns_and(assessment_columns<WithMinor>);
  return {all, nullptr, append_advice_rows<WithMinor>};
}

}  // namespace

KernelView advice_view(bool with_minor) {
  return with_minor ? view_with_advice<true>() : view_with_advice<false>();
}

Columns<FamilyAdvice> family_advice_columns() { return family_columns; }

}  // namespace gfxocc
