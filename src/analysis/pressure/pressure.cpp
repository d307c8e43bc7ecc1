#include "analysis/pressure/pressure.hpp"

#include "analysis/pressure/function_liveness.hpp"
#include "analysis/pressure/peak_values.hpp"
#include "analysis/pressure/summary.hpp"
#include "analysis/spills/moves.hpp"
#include "gfxocc/analysis.hpp"

namespace gfxocc::machine {
namespace {

/// Each of `FunctionLiveness::approximations`, in the order in which they are noted.
constexpr auto approximation_notes = std::to_array<std::pair<NoteCode, const char*>>({
    {NoteCode::pressure_call,
     "Live counts are approximate around calls: machine code names no arguments or results, so "
     "they are inferred from the callee."},
    {NoteCode::pressure_unknown_call,
     "Live counts leave out a callee that is indirect, recursive or defined elsewhere, so the peak "
     "may be higher."},
    {NoteCode::pressure_unknown_jump,
     "Live counts are approximate: a jump goes to an address that is known only at run time."},
    {NoteCode::pressure_indexed,
     "Live counts may be too low: some registers are indexed at run time, and the code names only "
     "the first of them."},
    {NoteCode::pressure_undecoded,
     "Live counts are approximate: LLVM 22 cannot decode some of the instructions, which are left "
     "out."},
    {NoteCode::pressure_vgpr_banks,
     "Live counts are approximate: paths with different s_set_vgpr_msb modes meet, so some VGPRs "
     "are known only at run time."},
    {NoteCode::pressure_image_address,
     "Live counts may be too high: before gfx10 an image instruction does not say how long its "
     "address is, so the longest is assumed."},
});

AllocationCause allocation_cause(KernelCode& code, int allocated) {
  const FunctionLiveness& analysed = liveness_of(code);
  const Unit unit = compiled_unit_of(code.kernel);
  const auto needed_for = [&](const RegisterSet& named) {
    const Registers extent = named.extent();
    return unit.total_vgprs(extent.vgprs, extent.agprs);
  };
  RegisterSet all_named = analysed.named;
  const FunctionLiveness* largest = &analysed;
  for (FunctionIndex index = 1; index < code.calls().functions.size(); ++index) {
    const FunctionLiveness& callee = liveness_of(code, index);
    all_named |= callee.named;
    if (needed_for(callee.named) > needed_for(largest->named)) largest = &callee;
  }

  using Kind = AllocationCause::Kind;
  const int idle = std::max(allocated - analysed.live[analysed.peak_at].total_vgprs, 0);
  // The descriptor alone gives the count only in whole blocks.
  if (round_up(std::max(needed_for(all_named), 1), unit.vgprs.encoding_granule) < allocated)
    return {Kind::unnamed, idle};
  if (largest != &analysed)
    return {Kind::callee, idle, code.callee_name(largest->index), needed_for(analysed.named)};
  return {idle == 0 ? Kind::pressure : Kind::holes, idle};
}

void add_listing(KernelCode& code, PressureTable& table) {
  const DecodedFunction& function = code.function();
  const LineMap& lines = code.lines();
  for (const std::size_t at : lines.instructions())
    table.texts.push_back(code.program().decoder().text(
        function.code_of(function.instructions[at]), function.instructions[at].operation->banks));
  table.live_sets.resize(table.points.size());
  for (const BlockIndex index : function.graph.postorder)
    liveness_of(code).liveness->walk(index, [&](const LiveSets& sets) {
      table.live_sets[*lines.point_of(sets.instruction)] = sets.before.text();
    });
}

}  // namespace

Pressure measure_pressure(KernelCode& code) {
  const Kernel& kernel = code.kernel;
  const PressureOptions& options = code.context.options;
  const FunctionLiveness& analysed = liveness_of(code);
  const LineMap& lines = code.lines();
  PressureTable table{.points = lines.points()};
  table.live.reserve(table.points.size());
  for (const std::size_t at : lines.instructions()) table.live.push_back(analysed.live[at]);
  for (const SpillMove& move : code.ask<find_spill_moves>(the_kernel).moves)
    table.spills.emplace_back(*lines.point_of(move.instruction), move.kind);
  explain_peak(code, table);
  if (options.depth == PressureDepth::instructions) add_listing(code, table);

  Pressure pressure = summarise(std::move(table), kernel, code.context.files, options);
  if (kernel.total_vgprs) pressure.allocation = allocation_cause(code, *kernel.total_vgprs);
  pressure.calling = calling_of(code.calls());
  pressure.approximate = !analysed.approximations.empty();
  for (const auto& [reason, text] : approximation_notes)
    if (analysed.approximations.contains(reason)) code.note(reason, text);
  return pressure;
}

Calling calling_of(const CallTree& calls) {
  if (calls.unknown_calls > 0 || calls.recurses) return Calling::unknown;
  return calls.functions.size() > 1 ? Calling::known : Calling::none;
}

void note_lack_of_lines(KernelCode& code) {
  // If one instruction has a line, all inherit one.
  if (code.lines().points().front().position) return;
  code.note(NoteCode::pressure_no_lines,
            "For source lines instead of addresses, build with -gline-tables-only; a full -g can "
            "change the register allocation.");
}

}  // namespace gfxocc::machine
