// A kernel is allocated the registers of its hungriest callee, however seldom that runs.
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {

void advise_on_callee(const Subject& s, Pieces& pieces) {
  using Kind = AllocationCause::Kind;
  if (s.kernel.vgpr_spills > 0 || !s.now.launchable() || s.code.calling() == Calling::none) return;
  // It would undo the advice to give that callee more registers.
  if (includes(pieces, AdviceCode::lower_workgroup_bound) ||
      includes(pieces, AdviceCode::relax_waves_per_eu))
    return;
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
  advice.evidence = {concat(
      "A kernel gets the registers of the hungriest function that it may call. This one gets ",
      s.usage.total_vgprs, " VGPRs, while its own code needs ", own, ".")};
  if (is_named) {
    const std::vector<Frame>& frames = pressure->at->callee_frames;
    const auto users = std::ranges::find_if(frames, [&](const Frame& frame) {
      return frame.location.file && !s.code.is_in_system_header(frame.location);
    });
    if (users != frames.end())
      advice.location = users->location;
    else if (!frames.empty())
      advice.location =
          s.code.users_line(pressure->at->frames.front().location, pressure->at->address);
    advice.finding = concat("The call of ", cause.callee.view(), " costs the kernel waves");
    advice.remedy = concat("Bring that function down to ", most,
                           " VGPRs, or move the work that calls it to a kernel of its own.");
  } else {
    advice.finding = "A call by pointer, or a recursive one, costs the kernel waves";
    advice.remedy = concat(
        "The compiler reserves registers for any function that might be called. Call the functions "
        "by name, through a switch or a template, and keep each of them to ",
        most, " VGPRs.");
  }
  advice.remedy += unless_size_is_known(s);
  advice.gives = {.waves_per_simd = s.waves_with(s.with_vgprs(most)), .total_vgprs = most};
  advice.outcome = against_now(s, advice.gives.waves_per_simd);
  s.rate_by_waves(advice);
}

}  // namespace gfxocc::advising
