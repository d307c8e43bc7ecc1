#include "analysis/memory/memory.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "analysis/memory/arguments.hpp"
#include "analysis/memory/cure.hpp"
#include "analysis/memory/slopes.hpp"
#include "analysis/memory/survey.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

/// Numbers the bases of relative addresses, by their hash, their memory and where they hold.
using Bases = std::map<std::tuple<std::uint64_t, bool, FunctionIndex, BlockIndex>, int>;

std::optional<RelativeAddress> relative_address(const AccessSite& site, const AccessTally& tally,
                                                BlockIndex block, Bases& bases) {
  const Identity& identity = tally.identity();
  if (!tally.is_reached || !identity.is_known) return std::nullopt;
  // A register that is unknown in two blocks need not hold the same there.
  const Bases::key_type key{identity.hash, site.is_lds, site.function,
                            identity.is_by_operands ? block + 1 : 0};
  const int base = bases.try_emplace(key, bases.size()).first->second;
  const auto offset = [&](int at) -> std::int32_t {
    if (identity.is_by_operands) return site.instruction->operation->memory->offsets.at(at);
    return static_cast<std::int32_t>(identity.offset.value_or(0) + tally.form.offsets.at(at));
  };
  return RelativeAddress{base, offset(0),
                         tally.form.addresses > 1 ? std::optional(offset(1)) : std::nullopt};
}

void place(KernelCode& code, const AccessSite& site, const AccessTally& tally, Bases& bases,
           MemoryInstruction& access) {
  const ProgramPoint& point = code.point_at(site.index, site.function);
  access.address = point.address;
  access.text = code.program().decoder().text(
      code.function(site.function).code_of(*site.instruction), site.instruction->operation->banks);
  access.location = code.context.files.location_of(point.position);
  access.loop_depth = code.calls().functions[site.function].loop_depth + point.loop_depth;
  access.runs = code.weights(site.function).runs[point.block];
  access.relative = relative_address(site, tally, point.block, bases);
  if (const RunTimeStride* stride = tally.run_time_stride()) name_stride(code, *stride, access);
}

/// Whether a flat access may reach LDS at addresses that are not known to be there.
bool is_in_doubt(const AccessSite& site, const AccessTally& tally) {
  return site.space() == AddressSpace::flat &&
         (tally.is_in_doubt || (!tally.is_reached && tally.is_settled()));
}

/// A flat access is listed in the memories that it reaches. Before gfx940 scratch memory is a
/// buffer, which only the value of its descriptor gives away.
bool is_listed(const Survey& survey, std::size_t at, const Kernel& kernel) {
  const AccessSite& site = survey.sites[at];
  const AccessTally& tally = survey.tallies[at];
  if (site.space() == AddressSpace::flat) {
    if (site.is_lds) return tally.is_reached && !tally.is_in_doubt;
    const auto in_lds = survey.place_of(*site.instruction, true);
    return tally.is_reached || !in_lds || !survey.tallies[*in_lds].is_reached;
  }
  const bool may_be_scratch = site.space() == AddressSpace::buffer && kernel.scratch_bytes > 0 &&
                              !kernel.compiled_for->has(traits::always_flat_scratch) &&
                              kernel.compiled_for->generation < 11;
  return site.is_lds || (!tally.is_scratch && (tally.is_reached || !may_be_scratch));
}

/// The instructions that may reach LDS, and whose addresses there are not found. What cannot be
/// decoded may be any access.
int count_not_analysed(KernelCode& code, const Survey& survey) {
  const bool has_lds = code.kernel.lds_bytes != 0 || code.kernel.uses_dynamic_lds;
  const auto is_left_out = [&](const Instruction& each) {
    const Operation& operation = *each.operation;
    if (!operation.memory) return has_lds && operation.kind() == OpcodeClass::undecoded;
    if (const auto at = survey.place_of(each, true))
      return is_in_doubt(survey.sites[*at], survey.tallies[*at]);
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

/// The compiler takes the sizes for such an array from the dispatch packet.
std::optional<int> private_bytes_of(KernelCode& code, const Instruction& instruction) {
  const int bytes = entry_of(code).dispatch_sgpr
                        ? code.ask<find_id_uses>().private_bytes.lookup(&instruction)
                        : 0;
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

void note_assumptions(KernelCode& code, const Survey& survey) {
  if (survey.shape_is_inferred)
    code.note(NoteCode::inferred_shape,
              formatted("The addresses are for workgroups of {}, a shape that is inferred from the "
                        "code's indices. If the kernel is launched otherwise, give --wg.",
                        text_of(*survey.shape)));
  if (!survey.plausible_shapes.empty())
    code.note(NoteCode::inferred_shape,
              formatted("The code does not show its workgroup's shape, so an access is judged only "
                        "if it fares alike under {}. Give the shape as in --wg 32x8.",
                        llvm::join(llvm::map_range(survey.plausible_shapes,
                                                   [](Shape each) { return text_of(each); }),
                                   ", ")));
  if (llvm::any_of(survey.tallies, std::mem_fn(&AccessTally::assumes_signs)))
    code.note(NoteCode::assumed_in_addresses,
              "The code divides a signed index. Workgroup ids and sizes, counters that count up, "
              "and the indices made of them are taken not to be negative.");
  if (llvm::any_of(survey.tallies, std::mem_fn(&AccessTally::assumes_range)))
    code.note(
        NoteCode::assumed_in_addresses,
        "A buffer's size is not known. It is taken to be under 2 GiB, so that a lane with the "
        "offset 0x80000000 is masked.");
}

}  // namespace

Memory describe_memory_at(KernelCode& code, MemoryDepth depth) {
  const Survey& survey =
      depth == MemoryDepth::costs ? code.ask<survey_lds>() : code.ask<survey_all>();
  Memory memory{.shape = survey.shape,
                .shape_from = survey.shape_from,
                .shape_is_inferred = survey.shape_is_inferred,
                .plausible_shapes = survey.plausible_shapes,
                .settled_by_formula = survey.settled_by_formula,
                .lds_extent = survey.lds_extent,
                .coverage = {.not_analysed = count_not_analysed(code, survey)},
                .unknown_calls = code.calls().unknown_calls};
  note_assumptions(code, survey);
  Bases bases;
  std::vector<const AccessTally*> tallies;
  for (const auto& [at, site, tally] : llvm::enumerate(survey.sites, survey.tallies)) {
    if (!is_listed(survey, at, code.kernel)) continue;
    if (!site.is_lds) {
      place(code, site, tally, bases, memory.global.emplace_back());
      tally.fill(memory.global.back());
      continue;
    }
    LdsAccess& access = memory.lds.emplace_back();
    place(code, site, tally, bases, access);
    tally.fill(access, depth == MemoryDepth::lanes);
    access.private_bytes = private_bytes_of(code, *site.instruction);
    tallies.push_back(&tally);
    Coverage& counts = memory.coverage;
    ++(access.certainty == Certainty::exact
           ? counts.exact
           : (access.certainty == Certainty::up_to ? counts.up_to : counts.unknown));
  }
  if (const auto sampled =
          std::ranges::count(memory.global, Certainty::sampled, &GlobalAccess::certainty))
    code.note(NoteCode::assumed_in_addresses,
              formatted("The addresses of {} of the {} global accesses could not be worked out for "
                        "all launches. They are judged by one wave of a made-up launch, in which "
                        "every integer argument is large unless --arg gives its value.",
                        sampled, memory.global.size()));
  if (depth == MemoryDepth::costs) return memory;
  std::vector<TalliedAccess> accesses;
  for (const auto& [access, tally] : llvm::zip(memory.lds, tallies))
    accesses.push_back({access, *tally});
  memory.cures = find_cures(code, accesses);
  return memory;
}

std::optional<LdsCycles> lds_cycles_of(KernelCode& code, const Instruction& instruction) {
  const Survey& survey = code.ask<survey_lds_in_loops>();
  const std::optional<std::size_t> at = survey.place_of(instruction, true);
  if (!at || is_in_doubt(survey.sites[*at], survey.tallies[*at])) return std::nullopt;
  const AccessTally& tally = survey.tallies[*at];
  const std::optional<BankCost> cost = tally.cost();
  return cost ? std::optional(LdsCycles{tally.least_cycles(), cost->cycles}) : std::nullopt;
}

std::optional<ByteCount> lds_extent_of(KernelCode& code) {
  return code.ask<survey_lds>().lds_extent;
}

}  // namespace gfxocc::machine
