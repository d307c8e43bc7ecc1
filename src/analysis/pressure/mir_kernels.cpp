#include "analysis/pressure/mir_kernels.hpp"

#include "analysis/cross_reference/cross_reference.hpp"
#include "analysis/pressure/source_text.hpp"
#include "analysis/pressure/summary.hpp"
#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "model/note_code.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

SchedulerPressure as_scheduler_counts(const Tally& tally, const Unit& unit) {
  const Compiler compiler(unit);
  SchedulerPressure counts{.vgprs = tally.registers[vgpr] + tally.registers[avgpr],
                           .agprs = tally.registers[agpr],
                           .sgprs = tally.registers[sgpr],
                           .vector_tuple_weight = std::max(
                               tally.weights[vgpr] + tally.weights[avgpr], tally.weights[agpr]),
                           .scalar_tuple_weight = tally.weights[sgpr]};
  counts.waves_by_vgprs = compiler.waves_by_vgprs(unit.total_vgprs(counts.vgprs, counts.agprs));
  counts.waves_by_sgprs = unit.sgprs.size == 0
                              ? unit.wave_slots
                              : sgpr_table_waves(unit.target->generation, counts.sgprs);
  counts.waves = std::min(counts.waves_by_vgprs, counts.waves_by_sgprs);
  return counts;
}

VirtualPressure virtual_pressure_of(const MirFunction& function, const Unit& unit) {
  VirtualPressure result{.vgpr_limit = function.settings.vgpr_limit};
  Tally peak;
  for (const MirBlock& block : function.blocks) {
    peak.raise_to(block.peak);
    result.blocks.push_back({block.name, as_scheduler_counts(block.live_in, unit),
                             as_scheduler_counts(block.peak, unit)});
  }
  result.peak = as_scheduler_counts(peak, unit);
  return result;
}

/// The division of an instruction's AVGPRs between the files that takes least.
Registers best_split(const Registers& live, const Unit& unit) {
  Registers best = split_avgprs(live, unit, max_registers_per_kind);
  for (int limit = best.vgprs - 1; limit >= live.vgprs; --limit) {
    const Registers other = split_avgprs(live, unit, limit);
    if (other.agprs > max_registers_per_kind) break;
    if (other.total_vgprs < best.total_vgprs) best = other;
  }
  return best;
}

void note_better_split(const MirFunction& function, Kernel& kernel) {
  const Unit unit = unit_of(kernel);
  if (unit.agprs == AgprFile::none || !kernel.occupancy) return;
  Registers best;
  for (const Registers& live : function.live)
    if (live.total_vgprs > best.total_vgprs)
      if (const Registers split = best_split(live, unit); split.total_vgprs > best.total_vgprs)
        best = split;

  Usage usage = usage_of(kernel);
  std::tie(usage.vgprs, usage.agprs, usage.total_vgprs) =
      std::tuple(best.vgprs, best.agprs, best.total_vgprs);
  const Level reached = level(unit, usage);
  if (best.total_vgprs >= kernel.total_vgprs || reached.workgroups <= kernel.occupancy->workgroups)
    return;
  add_note(kernel, NoteCode::pressure_avgpr_split,
           formatted("Moving AVGPRs to the other file would gain occupancy: as {} VGPRs and {} "
                     "AGPRs they take {} instead of {}, for {} waves per SIMD instead of {}.",
                     best.vgprs, best.agprs, best.total_vgprs, *kernel.total_vgprs,
                     describe_waves(reached.waves_per_simd),
                     describe_waves(kernel.occupancy->waves_per_simd)));
}

void add_notes(const MirFunction& function, Kernel& kernel) {
  const MirSettings& settings = function.settings;
  if (settings.is_allocated)
    return add_note(
        kernel, NoteCode::pressure_allocated,
        "This MIR has no virtual registers, and only those are counted. If it is from after "
        "register allocation, pass the assembly or the object instead.");

  add_note(
      kernel, NoteCode::pressure_before_allocation,
      "The counts are the peaks of virtual registers. The allocator may need more for alignment "
      "and for reserved registers, or spill to need fewer.");
  const bool has_avgprs =
      std::ranges::any_of(function.live, [](const Registers& live) { return live.avgprs > 0; });
  if (has_avgprs && settings.workgroup_size.max == 0)
    add_note(
        kernel, NoteCode::pressure_assumed_limit,
        formatted("The limit of {} VGPRs assumes workgroups of at most {}. Without "
                  "amdgpu-flat-work-group-size, llc allows for {}, and its limit can be lower.",
                  settings.vgpr_limit, assumed_workgroup_size, max_workgroup_size));
  if (kernel.vgprs > settings.vgpr_limit || kernel.agprs > settings.agpr_limit)
    add_note(
        kernel, NoteCode::pressure_over_limit,
        formatted("More is live than the allocator may use ({} VGPRs{}), so expect spills.",
                  settings.vgpr_limit,
                  settings.agpr_limit > 0 ? formatted(" and {} AGPRs", settings.agpr_limit) : ""));
  if (settings.has_calls)
    add_note(kernel, NoteCode::pressure_call,
             "As in LLVM's scheduler, a call adds nothing for its callee.");
  if (has_avgprs) note_better_split(function, kernel);
}

PressureTable table_of(const MirFunction& function) {
  PressureTable table{.points = function.points,
                      .live = function.live,
                      .scopes = function.scopes,
                      .texts = function.texts};
  for (const auto& [writer, registers] : function.values) {
    table.definitions.push_back({.registers = registers});
    if (!writer) continue;
    const ProgramPoint& point = function.points[*writer];
    table.definitions.back() = {point.position, point.address, point.block, registers};
  }
  return table;
}

void attach(const MirFunction& function, Kernel& kernel, SourceFiles& files,
            const PressureOptions& options) {
  add_notes(function, kernel);
  if (function.settings.is_allocated) return;
  Pressure pressure = summarise(table_of(function), kernel, files, options);
  pressure.approximate = function.settings.has_calls;
  pressure.calling = function.settings.has_calls ? Calling::known : Calling::none;
  kernel.definition = files.location_of(function.settings.definition);
  pressure.before_allocation = virtual_pressure_of(function, compiled_unit_of(kernel));
  if (const int slots = unit_of(kernel).wave_slots;
      pressure.before_allocation->peak.waves_by_sgprs > slots)
    pressure.before_allocation->fewer_wave_slots = slots;
  kernel.pressure = std::make_shared<const Pressure>(std::move(pressure));
  if (options.read_source)
    kernel.quoted = std::make_shared<const QuotedLines>(quote_lines(files, kernel));
  if (options.cross_reference)
    kernel.cross_reference =
        std::make_shared<const CrossReference>(cross_reference_of_mir(files, kernel));
}

}  // namespace

Kernel kernel_of(const MirFunction& function) {
  const MirSettings& settings = function.settings;
  Kernel kernel;
  kernel.name = function.name;
  kernel.target = function.processor;
  kernel.compiled_for = find_target(function.processor);
  kernel.mode = {.wave_size = settings.wave_size, .cu_mode = settings.cu_mode};
  kernel.lds_bytes = settings.lds_bytes;
  if (const Range size = settings.workgroup_size; size.max != 0) {
    kernel.declared_workgroup_size = size;
    kernel.offer_workgroup_size(size.max,
                                size.min == size.max ? SizeSource::required : SizeSource::bound);
  }
  if (settings.is_allocated) return kernel;

  const Unit unit = unit_of(kernel);
  Registers most;
  for (const Registers& live : function.live)
    raise_to(most, split_avgprs(live, unit, settings.vgpr_limit));
  kernel.vgprs = most.vgprs;
  kernel.agprs = most.agprs;
  kernel.total_vgprs = most.total_vgprs;
  kernel.sgprs = most.sgprs;
  return kernel;
}

void attach_pressure(const MirModule& module, std::span<Kernel> kernels,
                     const PressureOptions& options) {
  SourceFiles files(options.source_dirs);
  for (const SourcePath& file : module.files) files.add(file);
  std::map<std::string_view, const MirFunction*> functions;
  for (const MirFunction& function : module.functions) functions[function.name] = &function;
  for (Kernel& kernel : kernels) attach(*functions.at(kernel.name.view()), kernel, files, options);
}

}  // namespace gfxocc::machine
