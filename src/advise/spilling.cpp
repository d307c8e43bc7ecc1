#include "advise/spilling.hpp"

#include <bit>
#include <utility>

#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "model/compiler_view.hpp"

namespace gfxocc::advising {
namespace {

std::string cap_sentence(const Subject& s, const RegisterCap& cap) {
  switch (cap.set_by) {
    case RegisterCap::Cause::workgroup_bound: {
      const int bound = s.kernel.declared_workgroup_size->max;
      return concat("Its bound of ", bound, " ", dialect_of(s.kernel).threads,
                    bound == max_workgroup_size && !s.kernel.is_calculation ? " (the default)" : "",
                    " caps it at ", cap.total_vgprs, " VGPRs.");
    }
    case RegisterCap::Cause::waves_per_eu:
      return concat("It stops at ", cap.total_vgprs, " VGPRs, the share of ",
                    amount(cap.waves, "wave"), " per SIMD, though its bound allows more.");
    case RegisterCap::Cause::register_file:
      break;
  }
  return concat("No wave can have more than ", cap.total_vgprs, " VGPRs.");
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
  const std::string instructions =
      amount(found.count, found.to_scratch ? "scratch spill instruction" : "spill move to AGPRs");
  found.finding = instructions + in_loops(site.loop_depth);
  if (worst->loop) {
    const LoopFacts& loop = s.code.loops()->all.at(*worst->loop);
    found.runs = loop.runs;
    found.location = loop.location;
    found.address = loop.address;
    found.finding = instructions + " in each trip of a loop";
    found.evidence.push_back(concat("The loop at ", place_of(loop.location, loop.address),
                                    loop.callee ? concat(", in ", loop.callee.view(), ",") : "",
                                    " runs them, at depth ", loop.depth, "."));
  } else {
    found.evidence.push_back(concat("Some are at ", place_of(found.location, *found.address),
                                    site.callee ? concat(", in ", site.callee.view()) : "",
                                    site.loop_depth == 0 ? "; none is in a loop." : "."));
  }
  const bool fills_cap =
      found.cap && s.kernel.total_vgprs > found.cap->total_vgprs - s.unit.vgprs.granule;
  found.is_for_want_of_registers =
      !found.only_in_callees && (worst->exceeds_cap || fills_cap || !found.to_scratch);
  if (found.is_for_want_of_registers && found.cap)
    found.demand = std::max(*found.demand, *s.kernel.total_vgprs + 1);
  return found;
}

/// A log or a saved scan gives counts alone.
std::optional<Spilling> from_counts(const Subject& s) {
  if (s.kernel.vgpr_spills <= 0 || s.kernel.scratch_bytes == 0) return std::nullopt;
  Spilling found{.count = *s.kernel.vgpr_spills, .cap = cap_by_bound(s.kernel)};
  found.finding = concat(amount(found.count, "VGPR"), " spilled");
  found.evidence.emplace_back("Whether that is in a loop is not known without its machine code.");
  const Compiler compiler = own_compiler_of(s.kernel);
  const int waves = compiler.waves_by_vgprs(s.usage.total_vgprs);
  const int left = compiler.max_vgprs(waves);
  found.is_for_want_of_registers = s.usage.total_vgprs > left - s.unit.vgprs.granule;
  if (found.cap && found.is_for_want_of_registers && left < found.cap->total_vgprs)
    found.cap = {left, RegisterCap::Cause::waves_per_eu, waves};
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
  if (found->demand)
    found->evidence.push_back(concat("It needs about ", *found->demand, " VGPRs at once."));
  if (found->cap && s.has_compiler()) found->evidence.push_back(cap_sentence(s, *found->cap));
  return found;
}

int vgprs_allowed(const Subject& s, int bound, int min_waves) {
  const Compiler compiler = own_compiler_of(s.kernel);
  CompilerInput input = compiler_input_of(s.kernel);
  input.workgroup_size = {1, bound};
  input.waves_per_eu = {min_waves, 0};
  return compiler.max_vgprs(std::max(compiler.planned_waves(input).min, 1));
}

std::vector<int> lower_bounds(const Subject& s) {
  const auto declared = s.kernel.declared_workgroup_size;
  if (!declared || !s.has_compiler()) return {};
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
