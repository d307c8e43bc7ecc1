// With one stage, each trip of a loop awaits its operands before its first product. A second stage
// loads them a trip ahead, which matters where no other wave can fill the gap.
#include "advise/phrases.hpp"
#include "advise/triton/cures.hpp"
#include "advise/triton/remedies.hpp"

namespace gfxocc::advising::triton {
namespace {

/// The loop that does the products, if its waves are too few to hide its loads.
std::optional<Advice> find_late_loads(const Tuning& t) {
  const Subject& s = t.s;
  const Loops* loops = s.now.waves_per_simd <= 1 ? s.code.loops() : nullptr;
  if (loops == nullptr || !loops->main) return std::nullopt;
  const LoopFacts& loop = loops->all.at(*loops->main);
  if (loop.most.mix.matrix == 0 || loop.most.bytes.global_load == 0) return std::nullopt;
  Advice advice{
      .code = AdviceCode::no_prefetch, .location = loop.location, .address = loop.address};
  s.weigh(advice, Fault::access, loop.runs, loop.most.mix.vmem);
  advice.finding = "A loop awaits its loads in the trip that issues them";
  advice.evidence = {concat("With one stage, each trip loads ", t.program.pipeline->bytes,
                            " bytes before its ",
                            amount(loop.most.mix.matrix, "matrix instruction"),
                            " can run, and the SIMD has no other wave to run meanwhile.")};
  return advice;
}

}  // namespace

void cure_late_loads(Tuning& t, Pieces& pieces) {
  const Subject& s = t.s;
  std::optional<Advice> advice = take_piece(pieces, {AdviceCode::no_prefetch});
  if (t.program.has_fixed_layouts && advice) {
    advice->remedy = "Issue the next trip's loads before this trip's products.";
    return pieces.push_back(std::move(*advice));
  }
  // Triton does not stage narrow loads, so those come first too.
  if (has_spills_to_cure(pieces) || includes(pieces, AdviceCode::narrow_access)) return;
  const std::optional<TritonPipeline>& pipeline = t.program.pipeline;
  if (pipeline && pipeline->own_stages.value_or(t.options.num_stages.value_or(2)) > 1) return;
  if (!advice && pipeline) advice = find_late_loads(t);
  if (!advice) return;
  if (!t.can_change_stages()) {
    offer_by_hand(staged_loop, *advice);
    return pieces.push_back(std::move(*advice));
  }

  const SourceChange change{.num_stages = 2};
  const Builds builds = t.builds_of({change});
  if (t.is_proved()) {
    if (builds.empty() || !costs_nothing(t, *builds.front()) ||
        resources_of(builds.front()->built) == resources_of(s.kernel))
      return;
    offer_build(t, *builds.front(), *advice);
  } else {
    // The next trip's operands wait in registers.
    const int staged = static_cast<int>(pipeline->bytes / 4 / t.threads_of(t.options.num_warps));
    const Forecast then = forecast(t, change, s.usage.total_vgprs + staged);
    if (then.needed > then.cap || then.waves_per_simd < s.now.waves_per_simd) return;
    offer_estimate(t, change, then, *advice);
  }
  pieces.push_back(std::move(*advice));
}

}  // namespace gfxocc::advising::triton
