#include "analysis/memory/memory.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/cure.hpp"
#include "analysis/memory/survey.hpp"

namespace gfxocc::machine {
namespace {

void place(KernelCode& code, const AccessSite& site, MemoryInstruction& access) {
  const ProgramPoint& point = code.point_at(site.index, site.function);
  access.address = point.address;
  access.text = code.program().decoder().text(
      code.function(site.function).code_of(site.instruction), site.instruction.operation->banks);
  access.location = code.context.files.location_of(point.position);
  access.loop_depth = code.calls().functions[site.function].loop_depth + point.loop_depth;
  access.runs = code.weights(site.function).runs[point.block];
}

/// Before gfx940 scratch memory is a buffer, which only the value of its descriptor gives away.
bool is_scratch(const AccessSite& site, const Kernel& kernel) {
  return site.tally.is_scratch ||
         (site.space() == AddressSpace::buffer && !site.tally.is_reached &&
          kernel.scratch_bytes > 0 && !kernel.compiled_for->has(traits::always_flat_scratch) &&
          kernel.compiled_for->generation < 11);
}

/// The instructions that may reach LDS, and whose addresses are not looked for. What cannot be
/// decoded may be any access.
int count_not_analysed(KernelCode& code) {
  const bool has_lds = code.kernel.lds_bytes != 0 || code.kernel.uses_dynamic_lds;
  const auto is_left_out = [&](const Instruction& each) {
    const Operation& operation = *each.operation;
    if (!operation.memory) return has_lds && operation.kind() == OpcodeClass::undecoded;
    if (operation.memory->space == AddressSpace::lds) return !is_traced(operation);
    return operation.memory->space == AddressSpace::gds ||
           may_reach_lds(*operation.memory, code.kernel);
  };
  int count = 0;
  for (const ReachedFunction& reached : code.calls().functions)
    for (const BlockIndex index : reached.function->graph.postorder)
      count += static_cast<int>(llvm::count_if(
          reached.function->instructions_of(reached.function->graph.blocks[index]), is_left_out));
  return count;
}

}  // namespace

Memory describe_memory_at(KernelCode& code, MemoryDepth depth) {
  const Survey& survey =
      depth == MemoryDepth::costs ? code.ask<survey_lds>() : code.ask<survey_all>();
  Memory memory{.shape = survey.shape,
                .shape_from = survey.shape_from,
                .lds_extent = survey.lds_extent,
                .coverage = {.not_analysed = count_not_analysed(code)},
                .unknown_calls = code.calls().unknown_calls};
  std::vector<const AccessTally*> tallies;
  for (const auto& site : survey.sites) {
    if (site->space() == AddressSpace::lds) {
      LdsAccess& access = memory.lds.emplace_back();
      place(code, *site, access);
      site->tally.fill(access, depth == MemoryDepth::lanes);
      tallies.push_back(&site->tally);
      const std::array counts{&Coverage::exact, &Coverage::up_to, &Coverage::unknown,
                              &Coverage::unknown};
      ++(memory.coverage.*counts.at(static_cast<std::size_t>(access.certainty)));
    } else if (!is_scratch(*site, code.kernel)) {
      place(code, *site, memory.global.emplace_back());
      site->tally.fill(memory.global.back());
    }
  }
  if (depth == MemoryDepth::costs) return memory;
  std::vector<TalliedAccess> accesses;
  for (const auto& [access, tally] : llvm::zip(memory.lds, tallies))
    accesses.push_back({access, *tally});
  memory.cures = find_cures(code, accesses);
  return memory;
}

std::optional<LdsCycles> lds_cycles_of(KernelCode& code, const Instruction& instruction) {
  if (instruction.operation->memory->space != AddressSpace::lds) return std::nullopt;
  const AccessSite* site = code.ask<survey_lds>().by_instruction.lookup(&instruction);
  LdsAccess access;
  if (site != nullptr) site->tally.fill(access, /*keeps_lanes=*/false);
  return access.cost ? std::optional(LdsCycles{*access.min_cycles, access.cost->cycles})
                     : std::nullopt;
}

std::optional<ByteCount> lds_extent_of(KernelCode& code) {
  return code.ask<survey_lds>().lds_extent;
}

}  // namespace gfxocc::machine
