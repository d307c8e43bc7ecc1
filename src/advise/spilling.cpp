#include "advise/spilling.hpp"

#include <bit>
#include <utility>

#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/templates.hpp"
#include "model/compiler_view.hpp"

namespace gfxocc::advising {
namespace {

std::string cap_sentence(const Subject& s, const RegisterCap& cap) {
  switch (cap.set_by) {
    case RegisterCap::Cause::workgroup_bound: {
      const int bound = s.kernel.declared_workgroup_size->max;
      if (s.kernel.language == Language::triton)  // Its users write no bound.
        return concat("Its ", ceil_div(bound, s.unit.wave_size),
                      " warps must be resident together, which limits each to ", cap.total_vgprs,
                      " VGPRs.");
      return concat("The kernel is compiled for workgroups of up to ", bound, " ",
                    dialect_of(s.kernel).threads,
                    bound == max_workgroup_size && !s.kernel.is_calculation ? " (the default)" : "",
                    ", which limits it to ", cap.total_vgprs, " VGPRs.");
    }
    case RegisterCap::Cause::waves_per_eu:
      return concat("The kernel asks for ", amount(cap.waves, "wave"),
                    " per SIMD, which limits it to ", cap.total_vgprs, " VGPRs.");
    case RegisterCap::Cause::register_file:
      break;
  }
  return concat("The hardware gives a thread at most ", cap.total_vgprs, " VGPRs.");
}

/// A binary does not keep a minimum of waves, but a count that stops exactly at the share of some
/// number of waves gives it away. False if the registers are not full for any number.
bool infer_minimum_of_waves(const Subject& s, std::optional<RegisterCap>& cap) {
  const Compiler compiler = own_compiler_of(s.kernel);
  const int waves = compiler.waves_by_vgprs(s.usage.total_vgprs);
  const int left = compiler.max_vgprs(waves);
  if (s.usage.total_vgprs <= left - s.unit.vgprs.granule) return false;
  if (cap && left < cap->total_vgprs) cap = {left, RegisterCap::Cause::waves_per_eu, waves};
  return true;
}

std::optional<Spilling> from_code(const Subject& s, const SpillCode& code,
                                  const RegisterDemand& demand) {
  const std::optional<WorstSpills>& worst = demand.worst;
  if (!worst || worst->kind == SpillKind::lane) return std::nullopt;
  const Spill& site = code.spills.at(worst->site);
  if (site.runs == 0) return std::nullopt;
  Spilling found{.to_scratch = worst->kind == SpillKind::scratch,
                 .only_in_callees = worst->only_in_callees,
                 .runs = site.runs,
                 .count = worst->instructions,
                 .location = site.location,
                 .address = site.addresses.first,
                 .demand = demand.most->total_vgprs,
                 .cap = demand.cap,
                 .mostly = worst->mostly};
  const std::string instructions = found.to_scratch
                                       ? amount(found.count, "scratch spill instruction")
                                       : concat(amount(found.count, "move"), " to and from AGPRs");
  const std::string_view spills =
      found.to_scratch ? " spills registers to memory: " : " runs out of VGPRs: ";
  bool is_in_callees_loop = false;
  if (worst->loop) {
    const LoopFacts& loop = s.code.loops()->all.at(*worst->loop);
    is_in_callees_loop = static_cast<bool>(loop.callee);
    found.runs = loop.runs;
    found.location = loop.location;
    found.address = loop.address;
    found.finding = concat("A loop", spills, instructions, " in each trip");
    found.evidence.push_back(concat("The loop is at ", place_of(s, loop.location, loop.address),
                                    loop.callee ? concat(", in ", loop.callee.view()) : "", "."));
  } else {
    found.finding = concat("The kernel", spills, instructions, in_loops(site.loop_depth));
    found.evidence.push_back(concat("Some of them are at ",
                                    place_of(s, found.location, *found.address),
                                    site.callee ? concat(", in ", site.callee.view()) : "",
                                    site.loop_depth == 0 ? ", and none is in a loop." : "."));
  }
  const bool fills_cap =
      found.cap && s.kernel.total_vgprs > found.cap->total_vgprs - s.unit.vgprs.granule;
  if (found.only_in_callees) {
    // A callee saves its caller's registers under any cap, but not in a loop of its own. It is
    // compiled under the kernel's cap, and the kernel's demand does not count what it spills.
    found.demand.reset();
    found.is_for_want_of_registers =
        fills_cap || (is_in_callees_loop && infer_minimum_of_waves(s, found.cap));
    return found;
  }
  found.is_for_want_of_registers = worst->exceeds_cap || fills_cap || !found.to_scratch;
  if (found.is_for_want_of_registers && found.cap)
    found.demand = std::max(*found.demand, *s.kernel.total_vgprs + 1);
  return found;
}

/// A log or a saved scan gives counts alone.
std::optional<Spilling> from_counts(const Subject& s) {
  if (s.kernel.vgpr_spills <= 0 || s.kernel.scratch_bytes == 0) return std::nullopt;
  Spilling found{.count = *s.kernel.vgpr_spills, .cap = cap_by_bound(s.kernel)};
  found.finding = concat("The kernel spills ", amount(found.count, "VGPR"), " to memory");
  found.evidence.emplace_back("Only its machine code would show whether that happens in a loop.");
  found.is_for_want_of_registers = infer_minimum_of_waves(s, found.cap);
  return found;
}

}  // namespace

std::optional<Spilling> spilling_of(const Subject& s) {
  const SpillCode* code = s.code.spill_code();
  if (code != nullptr && code->spills.empty()) return std::nullopt;
  const RegisterDemand* demand = s.code.demand();
  std::optional<Spilling> found = code != nullptr && demand != nullptr && demand->most
                                      ? from_code(s, *code, *demand)
                                      : from_counts(s);
  if (!found || !found->is_for_want_of_registers) return found;
  if (found->cap && s.has_compiler()) found->evidence.push_back(cap_sentence(s, *found->cap));
  if (found->demand)
    found->evidence.push_back(concat("It needs about ", *found->demand, " VGPRs."));
  return found;
}

int vgprs_allowed(const Subject& s, int bound, int min_waves) {
  const Compiler compiler = own_compiler_of(s.kernel);
  CompilerInput input = compiler_input_of(s.kernel);
  input.workgroup_size = {1, bound};
  input.waves_per_eu = {min_waves, 0};
  return compiler.max_vgprs(std::max(compiler.planned_waves(input).min, 1));
}

std::optional<SourceChange> relief_for_all(const Subject& s, const Spilling& spilling) {
  const std::optional<SourceChange> common = setting_for_all(s);
  if (!common || !spilling.cap) return std::nullopt;
  const int bound = common->max_workgroup_size.value_or(s.kernel.declared_workgroup_size->max);
  return vgprs_allowed(s, bound) > spilling.cap->total_vgprs ? common : std::nullopt;
}

std::vector<int> lower_bounds(const Subject& s) {
  const auto declared = s.kernel.declared_workgroup_size;
  if (!declared || !s.has_compiler() || s.requires_its_size()) return {};
  std::vector<int> bounds;
  const auto offer = [&](int bound) {
    if (vgprs_allowed(s, bound) > vgprs_allowed(s, bounds.empty() ? declared->max : bounds.back()))
      bounds.push_back(bound);
  };
  if (s.size_is_known()) {
    if (s.usage.workgroup_size < declared->max) offer(s.usage.workgroup_size);
  } else {
    for (auto bound = std::bit_floor(static_cast<unsigned>(declared->max));
         std::cmp_greater_equal(bound, s.unit.wave_size); bound /= 2)
      offer(static_cast<int>(bound));
  }
  return bounds;
}

}  // namespace gfxocc::advising
