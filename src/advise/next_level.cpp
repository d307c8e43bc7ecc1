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

Advice about_level(const Subject& s, double waves_per_simd) {
  Advice advice = s.about_kernel(AdviceCode::next_level, Basis::computed);
  advice.weight = waves_per_simd / s.now.waves_per_simd;
  advice.evidence = {concat("It has ", count_waves(s.now.waves_per_simd), " per SIMD, limited by ",
                            describe(s.now.limited_by), "; the next level needs ",
                            describe(s.now.next->needs, s.kernel), ".")};
  return advice;
}

void advise_on_padding(const Subject& s, Advice& advice) {
  advice.finding = "Registers that it does not use keep waves out";
  if (!s.has_compiler()) {
    advice.remedy = "Ask only for the registers that the code names.";
    advice.change.total_vgprs = s.usage.total_vgprs;
  } else if (padded_by_attribute(s.kernel)) {
    advice.remedy = "Drop the maximum of waves per SIMD, which the compiler enforces by padding.";
    advice.change.min_waves_per_eu = 1;
  } else {
    advice.remedy =
        "The padding follows the compiler's estimate from static LDS. Take a little less "
        "LDS, or make it dynamic, which the compiler does not count.";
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
  if (const auto row = padded_row(s); row && s.kernel.language != Language::triton)
    return concat(cut, ". Its rows of ", *row,
                  " bytes look padded against bank conflicts, which "
                  "would return without the padding: index with column ^ row in its place.");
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
    advice.evidence.push_back(concat("At most ", at.live.total_vgprs, " VGPRs are live, at ",
                                     place_of(at.frames.front().location, at.address), "."));
  }
  const auto tried =
      std::ranges::find(s.trials, SourceChange{.min_waves_per_eu = waves}, &Trial::change);
  if (tried != s.trials.end() || !can_ask_for(s, waves, next.needs)) {
    steps.emplace_back("Keep fewer values live where most are; `gfxocc pressure` names the lines.");
    if (tried != s.trials.end())
      advice.evidence.push_back(
          concat("Asked for ", waves, " waves, the compiler ",
                 tried->built.spills() > 0
                     ? concat("spills ", amount(*tried->built.spills(), "register"), ".")
                     : "does not get there."));
    return;
  }
  advice.basis = Basis::estimated;
  advice.change.min_waves_per_eu = waves;
  steps.push_back(
      concat("Ask the compiler for ", waves,
             " waves per SIMD. That can spill, which "
             "often costs more than a wave gains: `gfxocc advise -- COMMAND` tries it."));
}

/// False if no build gave more waves for nothing.
bool advise_from_builds(const Subject& s, Pieces& pieces) {
  const Trial* setting = best_for_waves(s, Lever::source);
  const Trial* strategy = best_for_waves(s, Lever::scheduler);
  const Trial* best = strategy && (!setting || is_better(*strategy, *setting)) ? strategy : setting;
  if (best == nullptr) return false;
  Advice& advice = pieces.emplace_back(about_level(s, best->built.occupancy->waves_per_simd));
  advice.finding = "The compiler can do with fewer registers";
  if (best == strategy) {
    take_strategy(s, *best, advice);
    return true;
  }
  advice.change = best->change;
  advice.edit = spelling_of(s, advice.change);
  advice.remedy = *best->change.min_waves_per_eu == 1
                      ? "Drop the maximum of waves per SIMD."
                      : concat("Ask for ", *best->change.min_waves_per_eu, " waves per SIMD.");
  advice.remedy += unless_size_is_known(s);
  take_outcome(s, *best, advice);
  return true;
}

}  // namespace

void advise_on_next_level(const Subject& s, Pieces& pieces) {
  if (!s.now.launchable() || !s.now.next || advise_from_builds(s, pieces)) return;
  const NextLevel& next = *s.now.next;
  const Cuts cuts(s);
  // Fewer registers would only spill more, and a callee has advice of its own.
  if (cuts.has_registers() && (s.kernel.spills() > 0 || includes(pieces, AdviceCode::callee)))
    return;
  if (!s.is_worth(next.waves_per_simd) || (s.reach == Reach::worthwhile && !cuts.are_few(s)))
    return;

  Advice& advice = pieces.emplace_back(about_level(s, next.waves_per_simd));
  advice.change = {.lds_bytes = next.needs.lds_bytes,
                   .total_vgprs = next.needs.total_vgprs,
                   .sgprs = next.needs.sgprs};
  if (next.needs.no_padding) {
    advise_on_padding(s, advice);
  } else {
    advice.finding = concat("The next level is ", cuts.text(), " away");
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
}

}  // namespace gfxocc::advising
