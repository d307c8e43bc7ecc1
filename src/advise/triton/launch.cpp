// A kernel that Triton builds and then refuses to launch, with `OutOfResources`.
#include "advise/phrases.hpp"
#include "advise/triton/cures.hpp"

namespace gfxocc::advising::triton {
namespace {

/// LDS also serves to change a block's layout, which depends on the warps and the instructions.
Changes ways_to_less_lds(const Tuning& t) {
  Changes ways = t.fewer_stages();
  if (const auto size = t.other_matrix_size()) ways.push_back(*size);
  for (const int warps : {t.options.num_warps * 2, t.options.num_warps / 2})
    if (t.can_change_warps() && warps >= 1 && warps <= t.most_warps())
      ways.push_back({.num_warps = warps});
  return ways;
}

void cut_lds(Tuning& t, Advice& advice) {
  const Subject& s = t.s;
  if (const Builds builds = t.builds_of(ways_to_less_lds(t)); !builds.empty())
    return offer_build(t, *builds.front(), advice);
  for (const SourceChange& change : t.is_proved() ? Changes() : t.fewer_stages())
    if (const Forecast then = forecast(t, change, s.usage.total_vgprs); then.waves_per_simd > 0)
      return offer_estimate(t, change, then, advice);

  advice.remedy = concat("Cut LDS by ", s.usage.lds_bytes - s.unit.max_lds,
                         " bytes per workgroup: take ", smaller_blocks(t), ".");
  if (t.program.pipeline && 2 * t.program.pipeline->bytes > s.unit.max_lds)
    advice.evidence.push_back(concat("The operands of its products pass through LDS, ",
                                     t.program.pipeline->bytes, " bytes in each trip."));
}

void cut_warps(Tuning& t, Advice& advice) {
  const SourceChange change{.num_warps = t.most_warps()};
  if (!t.can_change_warps())
    return offer_by_hand(concat("Write its layouts for at most ", t.most_warps(), " warps."),
                         advice);
  if (const Builds builds = t.builds_of({change}); !builds.empty())
    return offer_build(t, *builds.front(), advice);
  offer_estimate(t, change, forecast(t, change, t.s.usage.total_vgprs), advice);
  advice.remedy = concat("Launch it with at most ", t.most_warps(), " warps.");
  // What is left may be too much LDS, or counts that a log does not give.
  if (advice.gives.waves_per_simd == 0 || !t.s.kernel.total_vgprs) {
    advice.gives = {};
    advice.outcome.clear();
  }
}

}  // namespace

void cure_launch(Tuning& t, Pieces& pieces) {
  // Whatever lets it launch makes other code, so nothing else is worth saying of this code.
  pieces = {*take_piece(pieces, {AdviceCode::cannot_launch})};
  if (t.s.now.limited_by.has(Limiter::workgroup_size))
    cut_warps(t, pieces.front());
  else if (t.s.now.limited_by.has(Limiter::lds))
    cut_lds(t, pieces.front());
  else
    offer_by_hand("Take smaller blocks.", pieces.front());
}

}  // namespace gfxocc::advising::triton
