// So few waves that some SIMDs have none, or that a SIMD idles whenever its only wave waits. Unlike
// `next_level`, this does not ask how near the next wave is.
#include <cmath>

#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "analysis/cycles/savings.hpp"
#include "analysis/faults/rules.hpp"
#include "gfxocc/advice.hpp"

namespace gfxocc::machine {
namespace {

/// The share of its time that a lone wave must wait for memory.
constexpr double least_waiting = 0.4;
/// A second wave cannot double the work of a pipe that is busier than this.
constexpr double most_busy = 0.5;

/// The first level with two waves on every SIMD, or else the highest below it that can be reached.
std::optional<NextLevel> level_to_aim_at(const Subject& s) {
  const int wanted = ceil_div(2 * s.unit.simds, s.unit.waves_in(s.usage.workgroup_size));
  for (int workgroups = wanted; workgroups > s.now.workgroups; --workgroups)
    if (auto level = way_to(s.unit, s.usage, workgroups)) return level;
  return std::nullopt;
}

std::string cure_of_low_occupancy(const Subject& s, const Needs& needs) {
  const advising::Dialect& dialect = advising::dialect_of(s.kernel);
  std::vector<std::string> steps;
  if (needs.lds_bytes) {
    steps.push_back(concat("Cut ", dialect.lds, " from ", s.usage.lds_bytes, " to at most ",
                           *needs.lds_bytes, " bytes for each workgroup, with ", dialect.less_lds,
                           "."));
    if (!needs.total_vgprs && !s.requires_its_size())
      steps.push_back(
          concat("Or let a workgroup of more ", dialect.threads, " share the same amount."));
  }
  if (needs.total_vgprs)
    steps.push_back(concat("Keep fewer values live, so that the kernel needs at most ",
                           *needs.total_vgprs, " VGPRs instead of ", total_vgprs(s.unit, s.usage),
                           "; `gfxocc pressure` names the lines."));
  steps.emplace_back("The price is less reuse of the data that is held there now.");
  return joined(steps, " ") + advising::unless_size_is_known(s);
}

}  // namespace

void advise_on_low_occupancy(const Subject& s, KernelCode& code, Pieces& pieces) {
  if (!s.now.launchable() || s.now.waves_per_simd > 1) return;
  const std::optional<NextLevel> goal = level_to_aim_at(s);
  if (!goal || !s.is_worth(goal->waves_per_simd)) return;
  const Needs& needs = goal->needs;
  // Fewer registers would only spill more, and a callee or a printf has advice of its own.
  const bool has_other_cause = s.kernel.vgpr_spills > 0 ||
                               advising::includes(pieces, AdviceCode::callee) ||
                               advising::includes(pieces, AdviceCode::debug_code);
  if (needs.total_vgprs ? has_other_cause : !needs.lds_bytes) return;

  Advice advice = s.about_kernel(AdviceCode::low_occupancy, Basis::computed);
  const std::string limit =
      concat("Its ", describe(s.now.limited_by), " let",
             s.now.limited_by == Limiters{Limiter::lds} ? "s" : "", " a ", name_of(s.unit),
             " hold only ", amount(s.now.workgroups, "workgroup"), " of ",
             amount(s.unit.waves_in(s.usage.workgroup_size), "wave"), ", for its ", s.unit.simds,
             " SIMDs.");
  advice.evidence = {limit};
  if (s.now.waves_per_simd < 1) {
    const int empty = s.unit.simds - (s.now.workgroups * s.unit.waves_in(s.usage.workgroup_size));
    advice.finding = concat(empty, " of every ", s.unit.simds, " SIMDs ",
                            empty == 1 ? "has" : "have", " no wave to run");
  } else {
    // A kernel that fills both LDS and the registers was designed for one wave.
    if (needs.lds_bytes && needs.total_vgprs) return;
    const std::optional<TripLoad> load = load_of_main_trip(code);
    if (!load || load->waiting.vmem < least_waiting || load->busy.busiest() > most_busy) return;
    advice.finding = "Each SIMD has only one wave, which often waits for memory";
    advice.evidence.push_back(concat("That wave waits for global memory for about ",
                                     std::lround(100 * load->waiting.vmem),
                                     "% of its time, and there is no other to run meanwhile."));
  }
  // Where the next level is near, that rule's piece says the same, and a build of it proves more.
  // So does the option that Triton's remedies make of it.
  const auto next = std::ranges::find(pieces, AdviceCode::next_level, &Advice::code);
  if (next != pieces.end() &&
      (next->basis == Basis::compiled || s.kernel.language == Language::triton))
    return;
  if (next != pieces.end() && s.reach == advising::Reach::worthwhile) pieces.erase(next);

  advice.change = {.lds_bytes = needs.lds_bytes, .total_vgprs = needs.total_vgprs};
  advice.gives = {.waves_per_simd = goal->waves_per_simd,
                  .total_vgprs = needs.total_vgprs,
                  .lds_bytes = needs.lds_bytes};
  advice.outcome = advising::against_now(s, goal->waves_per_simd);
  advice.weight = goal->waves_per_simd / s.now.waves_per_simd;
  weigh_remedy(code, {.waves_per_simd = goal->waves_per_simd}, advice);
  const std::string remedy = cure_of_low_occupancy(s, needs);
  give(s, pieces, advice,
       {.source = remedy,
        .triton = needs.total_vgprs ? "Use smaller blocks, or a higher num_warps, so that each "
                                      "wave holds less of the tile."
                                    : "Use smaller blocks or fewer num_stages, which take less "
                                      "LDS, or a higher num_warps.",
        .assembly = remedy});
}

}  // namespace gfxocc::machine
