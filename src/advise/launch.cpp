// A kernel of which not one workgroup fits.
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"
#include "gfxocc/advice.hpp"
#include "model/known_counts.hpp"
#include "model/note_code.hpp"

namespace gfxocc::advising {

void advise_on_launch(const Subject& s, Pieces& pieces) {
  if (s.now.launchable()) return;
  Advice& advice = pieces.emplace_back(s.about_kernel(AdviceCode::cannot_launch, Basis::computed));
  advice.urgency = Urgency::cannot_launch;
  advice.finding = "The kernel cannot launch, because of " + describe(s.now.limited_by);
  for (const Note& note : notes(s.kernel))
    if (is(note, NoteCode::cannot_launch)) advice.evidence.push_back(note.text);

  const Dialect& dialect = dialect_of(s.kernel);
  std::vector<std::string> steps;
  Usage changed = s.usage;
  if (s.now.limited_by.has(Limiter::lds)) {
    advice.change.lds_bytes = changed.lds_bytes = budget(s.unit, 1, s.unit.wave_size).lds_bytes;
    steps.push_back(concat("Cut LDS by ", s.usage.lds_bytes - changed.lds_bytes,
                           " bytes per workgroup: ", dialect.less_lds, "."));
  }
  if (s.now.limited_by.has(Limiter::scratch)) {
    advice.gives.scratch_bytes = changed.scratch_bytes = s.unit.max_scratch;
    steps.push_back(concat("Cut the stack frame by ", s.usage.scratch_bytes - changed.scratch_bytes,
                           " bytes per lane: make the largest private arrays of the kernel and ",
                           "its callees smaller, or move them to a buffer in global memory."));
  }
  // A smaller launch comes first, since registers that are forced down spill.
  if (!largest_launchable_size(s.unit, changed)) {
    const Needs needs = way_to(s.unit, changed, 1).value_or(NextLevel()).needs;
    advice.change.total_vgprs = needs.total_vgprs;
    advice.change.sgprs = needs.sgprs;
    advice.change.workgroup_size = needs.workgroup_size;
    steps.push_back(
        concat("Keep to ", describe(needs, s.kernel), ", since the hardware gives no wave more."));
    changed = meeting(s.unit, changed, needs);
  } else if (const int size = *largest_launchable_size(s.unit, changed);
             size < changed.workgroup_size) {
    advice.change.workgroup_size = changed.workgroup_size = size;
    steps.push_back(
        concat("Launch with at most ", changed.workgroup_size, " ", dialect.threads, "."));
  }
  advice.remedy = joined(steps, " ");
  advice.edit = s.kernel.is_calculation ? "" : spelling_of(s, advice.change);
  advice.gives.lds_bytes = advice.change.lds_bytes;
  if (!counts_are_known(s.kernel)) return;
  advice.gives.waves_per_simd = s.waves_with(changed);
  advice.outcome = against_now(s, advice.gives.waves_per_simd);
}

}  // namespace gfxocc::advising
