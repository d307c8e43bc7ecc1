// More waves for a few registers or bytes.
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"
#include "advise/trials.hpp"
#include "gfxocc/advice.hpp"
#include "model/compiler_view.hpp"

namespace gfxocc::advising {
namespace {

/// What must go for the next level.
struct Cuts {
  int vgprs = 0;
  int sgprs = 0;
  ByteCount lds_bytes = 0;

  explicit Cuts(const Subject& s) {
    const Needs& needs = s.now.next->needs;
    if (needs.total_vgprs) vgprs = total_vgprs(s.unit, s.usage) - *needs.total_vgprs;
    if (needs.sgprs) sgprs = s.usage.sgprs - *needs.sgprs;
    if (needs.lds_bytes) lds_bytes = s.usage.lds_bytes - *needs.lds_bytes;
  }

  [[nodiscard]] bool has_registers() const { return vgprs > 0 || sgprs > 0; }

  [[nodiscard]] bool are_few(const Subject& s) const {
    constexpr int few_registers = 4;
    constexpr int one_in = 16;
    return vgprs <= std::max(few_registers, total_vgprs(s.unit, s.usage) / one_in) &&
           sgprs <= few_registers && lds_bytes <= s.usage.lds_bytes / one_in;
  }

  [[nodiscard]] std::string text() const {
    std::vector<std::string> terms;
    if (vgprs > 0) terms.push_back(amount(vgprs, "VGPR"));
    if (sgprs > 0) terms.push_back(amount(sgprs, "SGPR"));
    if (lds_bytes > 0) terms.push_back(concat(lds_bytes, " bytes of LDS"));
    return joined(terms, " and ");
  }
};

void advise_on_padding(const Subject& s, Advice& advice) {
  advice.finding = "The kernel reserves registers that it does not use, and so fewer waves fit";
  if (!s.has_compiler()) {
    advice.remedy = "Ask only for the registers that the code names.";
    advice.change.total_vgprs = s.usage.total_vgprs;
  } else if (padded_by_attribute(s.kernel)) {
    advice.remedy =
        "Drop the maximum of waves per SIMD, which the compiler enforces by reserving them.";
    advice.change.min_waves_per_eu = 1;
  } else {
    advice.remedy =
        "The compiler reserves them because it expects the kernel's static LDS to keep more waves "
        "out anyway. Take a little less LDS, or make it dynamic, which the compiler does not "
        "count.";
  }
}

/// A row that is a few bytes longer than a whole turn of the banks was padded on purpose.
std::optional<int> padded_row(const Subject& s) {
  constexpr int turn = 32 * bank_width;
  constexpr int widest_access = 16;
  const Memory* memory = s.code.memory();
  if (memory == nullptr) return std::nullopt;
  for (const LdsAccess& each : memory->lds)
    if (each.stride > turn && *each.stride % turn > 0 && *each.stride % turn <= widest_access)
      return each.stride;
  return std::nullopt;
}

std::string lds_remedy(const Subject& s, const Cuts& cuts) {
  const std::string cut = concat("Cut LDS by ", cuts.lds_bytes, " bytes per workgroup");
  if (const auto row = padded_row(s))
    return concat(cut, ". Its rows of ", *row,
                  " bytes look padded against bank conflicts. Those would return without the "
                  "padding, so replace it by indexing with column ^ row.");
  return concat(cut, ": ", dialect_of(s.kernel).less_lds, ".");
}

/// Whether the compiler would heed the request, which it drops if its own estimate is lower.
bool can_ask_for(const Subject& s, int waves, const Needs& needs) {
  CompilerInput input = compiler_input_of(s.kernel);
  input.waves_per_eu = {waves, 0};
  if (needs.lds_bytes) input.lds_bytes = std::min<ByteCount>(input.lds_bytes, *needs.lds_bytes);
  return s.has_compiler() && own_compiler_of(s.kernel).planned_waves(input).min == waves;
}

void advise_on_registers(const Subject& s, Advice& advice, std::vector<std::string>& steps) {
  const NextLevel& next = *s.now.next;
  const int waves = busiest_simd(s.unit, next.workgroups, s.usage.workgroup_size);
  if (const Pressure* pressure = next.needs.total_vgprs ? s.code.pressure() : nullptr) {
    const PeakSite& at = *pressure->at;
    advice.evidence.push_back(concat("The most that it uses at once is ", at.live.total_vgprs,
                                     " VGPRs, at ",
                                     place_of(s, at.frames.front().location, at.address), "."));
  }
  constexpr std::string_view by_hand =
      "Keep fewer values in use at once; `gfxocc pressure` shows which lines hold the registers.";
  if (!s.has_compiler()) {
    steps.emplace_back(
        "Renumber the registers so that the code names fewer, and only then lower the count in "
        "the kernel's descriptor.");
    return;
  }
  const auto tried =
      std::ranges::find(s.trials, SourceChange{.min_waves_per_eu = waves}, &Trial::change);
  if (tried != s.trials.end() || !can_ask_for(s, waves, next.needs)) {
    steps.emplace_back(by_hand);
    if (tried != s.trials.end())
      advice.evidence.push_back(
          concat("Asked for ", waves, " waves, the compiler ",
                 tried->built.spills() > 0
                     ? concat("spills ", amount(*tried->built.spills(), "register"), ".")
                     : "does not get there."));
    return;
  }
  advice.basis = Basis::estimated;
  if (s.kernel.is_calculation) {
    advice.change.min_waves_per_eu = waves;
    steps.push_back(
        concat("Ask the compiler for ", waves,
               " waves per SIMD. That can spill, which "
               "often costs more than a wave gains: `gfxocc advise -- COMMAND` tries it."));
    return;
  }
  // Unproved, the request may spill, and the advice on those spills would be to take it back.
  steps.push_back(concat(by_hand,
                         " The compiler may also get there by itself, with another setting; "
                         "`gfxocc advise -- COMMAND` tries those, and keeps one only if it does "
                         "not spill."));
}

/// Whether the values that are in use at once would fit the next level, which then lacks only a
/// tighter allocation. A kernel at one wave has the most to gain, since nothing hides its waits.
bool is_alone_for_idle_registers(const Subject& s, const Cuts& cuts) {
  if (s.now.waves_per_simd > 1 || !s.has_compiler()) return false;
  // Another order of instructions frees some registers, but not a quarter of them.
  if (cuts.vgprs == 0 || 4 * cuts.vgprs > s.usage.total_vgprs || cuts.sgprs > 0 ||
      cuts.lds_bytes > 0)
    return false;
  const Pressure* pressure = s.code.pressure();
  return pressure != nullptr && pressure->goal && !pressure->goal->peak_is_over;
}

/// False if no build gave more waves for nothing.
bool advise_from_builds(const Subject& s, Pieces& pieces) {
  const Trial* setting = best_for_waves(s, Lever::source);
  const Trial* strategy = best_for_waves(s, Lever::scheduler);
  const Trial* best = strategy && (!setting || is_better(*strategy, *setting)) ? strategy : setting;
  if (best == nullptr) return false;
  Advice& advice = pieces.emplace_back(about_level(s, best->built.occupancy->waves_per_simd));
  advice.finding = "The compiler can do with fewer registers, so that more waves fit";
  if (best == strategy) {
    take_strategy(s, *best, advice);
    s.rate_by_waves(advice);
    return true;
  }
  advice.change = best->change;
  advice.edit = spelling_of(s, advice.change);
  advice.remedy = *best->change.min_waves_per_eu == 1
                      ? "Drop the maximum of waves per SIMD."
                      : concat("Ask for ", *best->change.min_waves_per_eu, " waves per SIMD.");
  advice.remedy += unless_size_is_known(s);
  take_outcome(s, *best, advice);
  s.rate_by_waves(advice);
  return true;
}

}  // namespace

Advice about_level(const Subject& s, double waves_per_simd) {
  Advice advice = s.about_kernel(AdviceCode::next_level, Basis::computed);
  advice.weight = waves_per_simd / s.now.waves_per_simd;
  advice.evidence = {concat("The kernel has ", count_waves(s.now.waves_per_simd),
                            " per SIMD, limited by ", describe(s.now.limited_by),
                            ". More waves fit with ", describe(s.now.next->needs, s.kernel), ".")};
  return advice;
}

void advise_on_next_level(const Subject& s, Pieces& pieces) {
  if (!s.now.launchable() || !s.now.next || advise_from_builds(s, pieces)) return;
  const NextLevel& next = *s.now.next;
  const Cuts cuts(s);
  // Fewer registers would only spill more, and a callee has advice of its own.
  if (cuts.has_registers() && (s.kernel.spills() > 0 || s.kernel.callee_vgpr_spills > 0 ||
                               includes(pieces, AdviceCode::callee)))
    return;
  if (!s.is_worth(next.waves_per_simd)) return;
  if (s.reach == Reach::worthwhile && !cuts.are_few(s) && !is_alone_for_idle_registers(s, cuts))
    return;

  Advice& advice = pieces.emplace_back(about_level(s, next.waves_per_simd));
  advice.change = {.lds_bytes = next.needs.lds_bytes,
                   .total_vgprs = next.needs.total_vgprs,
                   .sgprs = next.needs.sgprs};
  if (next.needs.no_padding) {
    advise_on_padding(s, advice);
  } else {
    advice.finding = concat("More waves would fit if the kernel gave up ", cuts.text());
    std::vector<std::string> steps;
    if (cuts.lds_bytes > 0) steps.push_back(lds_remedy(s, cuts));
    if (cuts.has_registers()) advise_on_registers(s, advice, steps);
    advice.remedy = joined(steps, " ");
  }
  advice.remedy += unless_size_is_known(s);
  advice.edit = spelling_of(s, advice.change);
  advice.gives = {.waves_per_simd = s.waves_with(meeting(s.unit, s.usage, next.needs)),
                  .total_vgprs = next.needs.total_vgprs,
                  .lds_bytes = next.needs.lds_bytes};
  advice.outcome = against_now(s, advice.gives.waves_per_simd);
  s.rate_by_waves(advice);
}

}  // namespace gfxocc::advising
