#include "advise/triton/wording.hpp"

#include <bit>

#include "advise/phrases.hpp"
#include "advise/trials.hpp"
#include "advise/triton/remedies.hpp"

namespace gfxocc::advising::triton {
namespace {

std::string warps_step(const Tuning& t, const TritonOptions& after) {
  const std::string warps =
      concat(amount(after.num_warps, "warp"), " instead of ", t.options.num_warps);
  if (after.num_warps > t.options.num_warps)
    return concat("Spread its blocks over ", warps, ", so that each lane holds less of them.");
  return concat("Launch it with ", warps, ", so that each lane may have ",
                t.vgpr_cap(after.num_warps, after.waves_per_eu), " VGPRs.");
}

std::string waves_step(const Tuning& t, const TritonOptions& after) {
  if (after.waves_per_eu == 0) return "Ask for no particular number of waves.";
  return concat("Ask for ", after.waves_per_eu, " waves per SIMD, which leaves each of them ",
                t.vgpr_cap(after.num_warps, after.waves_per_eu), " VGPRs.");
}

std::string stages_step(const Tuning& t, int stages) {
  if (stages == 1) return "Use one stage, so that the loop loads nothing ahead.";
  if (stages < t.options.num_stages)
    return concat("Use ", stages, " stages instead of ", *t.options.num_stages, ".");
  return concat("Use ", stages, " stages, so that Triton loads the next trip's operands during ",
                "this trip's products.");
}

std::string remedy_of(const Tuning& t, const SourceChange& change) {
  const TritonOptions after = t.options_after(change);
  std::vector<std::string> steps;
  if (change.num_warps) steps.push_back(warps_step(t, after));
  if (repeats_matrix_work(t, change))
    steps.emplace_back("Some of them will compute the same part of a product.");
  if (change.num_stages) steps.push_back(stages_step(t, *change.num_stages));
  if (change.min_waves_per_eu) steps.push_back(waves_step(t, after));
  if (after.matrix_instr_nonkdim != t.options.matrix_instr_nonkdim)
    steps.emplace_back(after.matrix_instr_nonkdim == 0
                           ? "Let Triton choose the matrix instructions."
                           : "Use the matrix instructions of 16 by 16.");
  if (after.kpack != t.options.kpack)
    steps.emplace_back(after.kpack == 1
                           ? "Read the operands of each matrix instruction from LDS by themselves."
                           : "Read the operands of two matrix instructions from LDS at once.");
  return joined(steps, " ");
}

void offer(const Tuning& t, const SourceChange& change, Advice& advice) {
  offer_by_hand(remedy_of(t, change), advice);
  advice.change = change;
  advice.edit = spelling_of(t.s.unit, change);
}

}  // namespace

std::string spelling_of(const Unit& unit, const SourceChange& change) {
  std::vector<std::string> options;
  const int warps =
      change.workgroup_size ? unit.waves_in(*change.workgroup_size) : change.num_warps.value_or(0);
  if (std::has_single_bit(static_cast<unsigned>(warps)))
    options.push_back(concat("num_warps=", warps));
  if (change.num_stages) options.push_back(concat("num_stages=", *change.num_stages));
  if (const auto waves = change.min_waves_per_eu)
    options.push_back(concat("waves_per_eu=", *waves == 1 ? 0 : *waves));
  for (const auto& [name, value] : change.triton_options)
    options.push_back(concat(name, "=", std::get<int>(value)));
  return joined(options, ", ");
}

void offer_by_hand(std::string remedy, Advice& advice) {
  advice.basis = Basis::estimated;
  advice.remedy = std::move(remedy);
  advice.edit.clear();
  advice.outcome.clear();
  advice.change = {};
  advice.gives = {};
}

void offer_estimate(const Tuning& t, const SourceChange& change, const Forecast& then,
                    Advice& advice) {
  offer(t, change, advice);
  advice.gives.waves_per_simd = then.waves_per_simd;
  if (change.num_stages) advice.gives.lds_bytes = then.lds_bytes;
  advice.outcome =
      concat(change.num_stages ? concat("about ", then.lds_bytes, " bytes of LDS, with ") : "",
             against_now(t.s, then.waves_per_simd));
}

void offer_build(const Tuning& t, const Trial& trial, Advice& advice) {
  offer(t, trial.change, advice);
  take_outcome(t.s, trial, advice);
  advice.gives.lds_bytes = trial.built.all_lds_bytes();
  if (trial.change.num_stages && advice.gives.lds_bytes)
    advice.outcome = concat(*advice.gives.lds_bytes, " bytes of LDS, ", advice.outcome);
}

std::string smaller_blocks(const Tuning& t) {
  const std::optional<TritonPipeline>& pipeline = t.program.pipeline;
  if (!t.s.kernel.triton) return "smaller blocks, or fewer num_stages if it has more than one";
  if (pipeline && pipeline->own_stages > 1)
    return concat("smaller blocks, or less than num_stages=", *pipeline->own_stages,
                  " in the tl.range of its loop");
  return "smaller blocks";
}

}  // namespace gfxocc::advising::triton
