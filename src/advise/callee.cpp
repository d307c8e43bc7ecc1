// A kernel is allocated the registers of its hungriest callee, however seldom that runs.
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {

void advise_on_callee(const Subject& s, Pieces& pieces) {
  using Kind = AllocationCause::Kind;
  if (s.kernel.vgpr_spills > 0 || !s.now.launchable() || s.code.calling() == Calling::none) return;
  const Pressure* pressure = s.code.pressure();
  if (pressure == nullptr || !pressure->allocation || !pressure->goal) return;
  const AllocationCause& cause = *pressure->allocation;
  const bool is_named = cause.kind == Kind::callee;
  if (!is_named && (cause.kind != Kind::unnamed || pressure->calling != Calling::unknown)) return;
  const int own = is_named ? cause.own : s.usage.total_vgprs - cause.idle;
  const Occupancy alone = occupancy(s.unit, s.with_vgprs(own));
  if (!s.is_worth(alone.waves_per_simd)) return;

  Advice& advice = pieces.emplace_back(s.about_kernel(AdviceCode::callee, Basis::computed));
  const int most = alone.keeps->total_vgprs;
  advice.weight = alone.waves_per_simd / s.now.waves_per_simd;
  advice.change.total_vgprs = most;
  advice.evidence = {concat("The kernel is allocated ", s.usage.total_vgprs,
                            " VGPRs, and its own code takes ", own, ".")};
  if (is_named) {
    const std::vector<Frame>& frames = pressure->at->callee_frames;
    if (!frames.empty() && frames.front().location.file) advice.location = frames.front().location;
    advice.finding = concat("The callee ", cause.callee.view(), " sets the VGPRs");
    advice.remedy = concat("Bring it down to ", most,
                           " VGPRs, or move the work that calls it to a kernel of its own.");
  } else {
    advice.finding = "A call by pointer or recursion sets the VGPRs";
    advice.remedy = concat(
        "The compiler allows for any function that might be called. Call by name, through a switch "
        "or a template, and keep each callee to ",
        most, " VGPRs.");
  }
  advice.remedy += unless_size_is_known(s);
  advice.gives = {.waves_per_simd = s.waves_with(s.with_vgprs(most)), .total_vgprs = most};
  advice.outcome = against_now(s, advice.gives.waves_per_simd);
}

}  // namespace gfxocc::advising
