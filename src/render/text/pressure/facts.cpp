// The sentences at the top of a kernel's report.
#include <llvm/ADT/StringExtras.h>

#include "gfxocc/advice.hpp"
#include "gfxocc/demand.hpp"
#include "gfxocc/names.hpp"
#include "render/text/pressure/findings.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

const WorstSpills* worst_spills_of(const Kernel& kernel) {
  return kernel.demand && kernel.demand->worst ? &*kernel.demand->worst : nullptr;
}

/// "60 VGPRs + 32 AGPRs (92 in all)"
std::string vector_counts(const Registers& live) {
  std::vector<std::string> terms;
  if (live.vgprs > 0 || live.total_vgprs == 0) terms.push_back(counted(live.vgprs, "VGPR"));
  if (live.agprs > 0) terms.push_back(counted(live.agprs, "AGPR"));
  if (live.avgprs > 0) terms.push_back(counted(live.avgprs, "AVGPR"));
  const bool adds_up =
      terms.size() == 1 && live.vgprs + live.agprs + live.avgprs == live.total_vgprs;
  return llvm::join(terms, " + ") + (adds_up ? "" : formatted(" (taking {})", live.total_vgprs));
}

std::string peak_sentence(const Pressure& pressure) {
  const PeakSite& at = *pressure.at;
  std::string text = formatted("{}{} live at {}", pressure.approximate ? "about " : "",
                               vector_counts(at.live), describe_peak_site(pressure));
  if (at.loop_depth > 0) text += formatted(", at loop depth {}", at.loop_depth);
  if (!at.callee_frames.empty())
    text += formatted(", in a call of {}", at.callee_frames.back().function);
  return text;
}

std::string allocation_sentence(const Kernel& kernel) {
  const AllocationCause& cause = *kernel.pressure->allocation;
  const int total = *kernel.total_vgprs;
  switch (cause.kind) {
    case AllocationCause::Kind::pressure:
      return formatted("{}, all live at the peak: real pressure", total);
    case AllocationCause::Kind::holes:
      if (const WorstSpills* spills = worst_spills_of(kernel); spills && spills->exceeds_cap)
        return formatted("{}, of which {} idle at the peak, which is no room: the kernel spills",
                         total, cause.idle);
      return formatted("{}, of which {} idle at the peak: holes from alignment and fragmentation{}",
                       total, cause.idle,
                       kernel.pressure->peak.agprs > 0
                           ? ", or VGPRs and AGPRs that peak at different places"
                           : "");
    case AllocationCause::Kind::callee:
      return formatted("{}, set by the callee {}", total, cause.callee.view());
    case AllocationCause::Kind::unnamed:
      break;
  }
  return formatted(
      "{}, more than the code names: the rest is kept for an unknown callee or was declared by "
      "hand",
      total);
}

std::string goal_sentence(const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  const std::string now = describe_waves(kernel.occupancy->waves_per_simd);
  if (!pressure.goal)
    return formatted("fewer registers would gain nothing: {} waves per SIMD, limited by {}", now,
                     describe(kernel.occupancy->limited_by));
  const WorstSpills* spills = worst_spills_of(kernel);
  const NextLevel& next = pressure.goal->next;
  return formatted("{} gives {} waves per SIMD instead of {}, then limited by {}{}",
                   describe(next.needs, kernel), describe_waves(next.waves_per_simd), now,
                   describe(pressure.goal->then_limited_by),
                   spills && spills->exceeds_cap ? "; a lower cap alone would spill more" : "");
}

void add_mir_facts(const Kernel& kernel, Facts& facts) {
  const VirtualPressure& mir = *kernel.pressure->before_allocation;
  if (kernel.pressure->peak.avgprs > 0 && kernel.vgprs)
    facts.emplace_back(
        "AVGPRs",
        formatted(
            "fill the VGPRs up to the allocator's limit of {}, which makes {} VGPRs and {} AGPRs",
            mir.vgpr_limit, *kernel.vgprs, *kernel.agprs));
  facts.emplace_back("LLVM 22", scheduler_line(mir.peak));
  if (mir.fewer_wave_slots)
    facts.emplace_back(
        "",
        Shown(formatted("O{} is only what the SGPRs would allow; the chip holds {} waves per SIMD",
                        mir.peak.waves_by_sgprs, *mir.fewer_wave_slots),
              Tone::faint));
}

std::string where_it_spills(const Page& page, const Loops& loops, const WorstSpills& worst) {
  const std::string_view kind = worst.kind == SpillKind::agpr ? "AGPR" : name_of(worst.kind);
  const std::string instructions =
      counted(worst.instructions, formatted("{} spill instruction", kind));
  const std::string_view whose = worst.only_in_callees ? ", all in callees" : "";
  if (!worst.loop)
    return formatted("{}{}, {} in a loop", instructions, whose, worst.in_a_loop ? "some" : "none");
  const LoopFacts& loop = loops.all[*worst.loop];
  const std::string place = page.about_loop(loop.address, describe(loop));
  if (worst.only_in_callees && !loop.callee)
    return formatted("the loop at {} calls functions with {}", place, instructions);
  const auto count = count_of(worst.kind);
  return formatted("the loop at {} runs {}{} a trip", place,
                   loop.least.spills.*count == loop.most.spills.*count ? "" : "up to ",
                   instructions);
}

std::string cap_clause(const Kernel& kernel, const RegisterCap& cap) {
  if (cap.set_by == RegisterCap::Cause::workgroup_bound)
    return formatted("its bound of {} threads caps it at {}", kernel.declared_workgroup_size->max,
                     cap.total_vgprs);
  if (cap.set_by == RegisterCap::Cause::waves_per_eu)
    return formatted("a minimum of {} waves per SIMD caps it at {}", cap.waves, cap.total_vgprs);
  return formatted("the register file caps it at {}", cap.total_vgprs);
}

std::string spill_sentence(const Page& page, const Kernel& kernel) {
  const RegisterDemand& demand = *kernel.demand;
  const WorstSpills& worst = *demand.worst;
  std::string text = where_it_spills(page, *kernel.loops, worst);
  if (worst.only_in_callees) return text;
  if (worst.kind == SpillKind::lane)
    return text + formatted("; these hold SGPRs, of which the kernel needs {} or more",
                            demand.most->sgprs);
  text += formatted("; the kernel needs about {} VGPRs or more", demand.most->total_vgprs);
  if (worst.mostly) text += formatted(", mostly for {}", role_words(*worst.mostly).many);
  if (!demand.cap) return text;
  text += ", and " + cap_clause(kernel, *demand.cap);
  if (worst.exceeds_cap) return text;
  return text + (worst.kind == SpillKind::agpr
                     ? ", of which only a part can be architectural VGPRs"
                     : "; calls and alignment can cause spills below the cap");
}

std::string main_loop_sentence(const Page& page, const Pressure& pressure, const Loops& loops) {
  const LoopFacts& loop = loops.all[*loops.main];
  return formatted("{} live in the loop at {}; the peak of {} is outside it",
                   counted(loop.peak.total_vgprs, "VGPR"),
                   page.about_loop(loop.address, describe(loop)), pressure.peak.total_vgprs);
}

/// "85 for accumulators, 31 for loaded values"
std::string roles_sentence(const RoleCounts& roles) {
  std::vector<std::string> terms;
  for (const RegisterRole role : all_roles)
    if (roles[role] > 0)
      terms.push_back(formatted("{} for {}", roles[role], role_words(role).many));
  return llvm::join(terms, ", ");
}

}  // namespace

Facts pressure_facts(const Page& page, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  Facts facts;
  if (const WorstSpills* worst = worst_spills_of(kernel))
    facts.emplace_back("Spills", Shown(spill_sentence(page, kernel),
                                       worst->in_a_loop ? Tone::warning : Tone::plain));
  if (kernel.loops && kernel.loops->peak_is_elsewhere)
    facts.emplace_back("Main loop",
                       Shown(main_loop_sentence(page, pressure, *kernel.loops), Tone::strong));
  if (pressure.at)
    facts.emplace_back(
        "Peak", Shown(page.about(pressure.at->address, peak_sentence(pressure)), Tone::strong));
  if (pressure.allocation) facts.emplace_back("Allocated", allocation_sentence(kernel));
  facts.emplace_back("SGPRs", formatted("at most {} live{}", pressure.peak.sgprs,
                                        kernel.sgprs && !pressure.before_allocation
                                            ? formatted(", of {}", *kernel.sgprs)
                                            : ""));
  if (kernel.occupancy) facts.emplace_back("Next level", goal_sentence(kernel));
  if (std::string roles = roles_sentence(pressure.roles); !roles.empty())
    facts.emplace_back("Peak holds", std::move(roles));
  if (pressure.before_allocation) add_mir_facts(kernel, facts);
  if (const int count = kernel.spill_code ? kernel.spill_code->private_accesses : 0)
    facts.emplace_back("Scratch",
                       formatted("{} to private arrays or the stack; these are no spills",
                                 counted(count, "instruction") + (count == 1 ? " goes" : " go")));
  return facts;
}

}  // namespace gfxocc
