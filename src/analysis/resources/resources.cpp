// A scan cannot decode a whole library in the time that it has. So each question first looks at the
// counts and the raw words for a sign without which its answer is no, and only then decodes.
#include "analysis/resources/resources.hpp"

#include "analysis/memory/memory.hpp"
#include "analysis/resources/dynamic_lds.hpp"
#include "analysis/spills/moves.hpp"
#include "gfxocc/analysis.hpp"
#include "isa/word_scan.hpp"
#include "model/words.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

/// A compiler counts its spills, and writes a descriptor that agrees with its metadata. Those who
/// read a listing may also have edited it.
bool may_be_handwritten(const Kernel& kernel) {
  return kernel.language == Language::assembly || kernel.language == Language::unknown ||
         !kernel.vgpr_spills || kernel.calls || has_input_note(kernel, NoteCode::stale_metadata);
}

/// Whether LDS beyond what the kernel declares would be news. A graphics stage has no descriptor,
/// and its LDS is the driver's affair.
bool may_hide_lds(const FunctionSymbol& symbol, const Kernel& kernel) {
  const bool is_compute = symbol.launch_settings ||
                          (!kernel.variant && !has_input_note(kernel, NoteCode::graphics_stage));
  return is_compute && kernel.lds_bytes && !kernel.uses_dynamic_lds && !kernel.dynamic_lds_bytes;
}

bool uses_undeclared_lds(KernelCode& code, bool trusts_nothing) {
  const Kernel& kernel = code.kernel;
  if (kernel.lds_bytes == 0)
    return may_access_lds_or_call(*kernel.compiled_for, code.symbol.code) && needs_lds(code);
  const auto end = static_cast<std::uint32_t>(*kernel.lds_bytes);
  if (may_add_number(*kernel.compiled_for, code.symbol.code, end) && addresses_lds_from(code, end))
    return true;
  // People do not mark the start of dynamic LDS as the compiler does.
  return trusts_nothing && kernel.language == Language::assembly &&
         lds_extent_of(code) > kernel.lds_bytes;
}

void note_lds_floor(KernelCode& code) {
  const Kernel& kernel = code.kernel;
  const std::optional<ByteCount> extent = lds_extent_of(code);
  if (extent <= kernel.lds_bytes) return;
  Usage usage = usage_of(kernel);
  usage.lds_bytes = *extent;
  const Occupancy most = occupancy(unit_of(kernel), usage);
  code.note(NoteCode::lds_floor,
            formatted("Workgroups of {} surely touch {} bytes of LDS, so {}.",
                      kernel.workgroup_size, usage.lds_bytes,
                      most.launchable() ? formatted("the kernel gets at most {} per SIMD",
                                                    count_waves(most.waves_per_simd))
                                        : "the kernel cannot launch"));
}

/// As the compiler counts a kernel's own: each register of each store.
void count_callee_spills(KernelCode& code, Kernel& kernel) {
  const CallTree& calls = code.calls();
  if (calls.hides_code && kernel.uses_scratch())
    code.note(
        NoteCode::hidden_code,
        "Some of its code cannot be followed, such as a call by pointer or an instruction that "
        "LLVM 22 does not know. Any spills there are in no count.");
  if (calls.functions.size() == 1) return;
  kernel.callee_vgpr_spills = kernel.callee_sgpr_spills = 0;
  for (FunctionIndex index = 1; index < calls.functions.size(); ++index)
    for (const SpillMove& move : code.ask<find_spill_moves>(index).moves)
      if (move.is_store)
        *(move.kind == SpillKind::lane ? kernel.callee_sgpr_spills : kernel.callee_vgpr_spills) +=
            move.slots();
}

/// The assembler does not hold a descriptor to its code. The hardware reads v0 in the place of a
/// register that the wave was not given, and drops what is written to one.
void check_allocation(KernelCode& code) {
  const Kernel& kernel = code.kernel;
  const Unit unit = compiled_unit_of(kernel);
  const int vgprs =
      round_up((*kernel.stated.vgpr_blocks + 1) * unit.vgprs.encoding_granule, unit.vgprs.granule);
  const Registers named = named_registers(code).extent();
  const int agprs_from =
      unit.agprs == AgprFile::unified ? kernel.stated.accum_offset.value_or(0) : 0;
  const auto check = [&](char file, int count, int allocated, std::string_view what) {
    if (count <= allocated) return;
    code.note(NoteCode::beyond_allocation,
              formatted("The code names {}{}, but its descriptor allocates only {} {}, so the "
                        "kernel computes wrong results.",
                        file, count - 1, allocated, what));
  };
  check('v', named.vgprs, vgprs, "VGPRs");
  check('a', named.agprs, std::max(vgprs - agprs_from, 0), "AGPRs");
  if (unit.sgprs.size != 0 && unit.sgprs.fixed == 0 && kernel.stated.sgpr_blocks)
    check('s', named.sgprs,
          round_up((*kernel.stated.sgpr_blocks + 1) * sgpr_encoding_granule, unit.sgprs.granule),
          "SGPRs");
}

}  // namespace

RegisterSet named_registers(KernelCode& code) {
  RegisterSet named;
  code.each_reachable([&](const Operation& operation) {
    for (const RegisterRange& range : operation.writes) named.add(range);
    if (operation.has_open_address) return;
    for (const RegisterRange& range : operation.reads) named.add(range);
  });
  return named;
}

void complete_resources(KernelCode& code, bool trusts_nothing, Kernel& kernel) {
  if (may_hide_lds(code.symbol, kernel))
    kernel.uses_dynamic_lds = uses_undeclared_lds(code, trusts_nothing);
  if (kernel.lacks_dynamic_lds() && kernel.occupancy) note_lds_floor(code);
  if (may_spill(kernel) && may_call(*kernel.compiled_for, code.symbol.code))
    count_callee_spills(code, kernel);
  if (code.symbol.launch_settings && kernel.stated.vgpr_blocks && kernel.dynamic_vgpr_block == 0 &&
      (trusts_nothing || may_be_handwritten(kernel)))
    check_allocation(code);
}

void complete_resources_from_words(const FunctionSymbol& symbol, Kernel& kernel) {
  if (may_hide_lds(symbol, kernel) && kernel.lds_bytes == 0 && kernel.compiled_for->generation < 8)
    kernel.uses_dynamic_lds = accesses_lds_before_gfx8(symbol.code);
}

}  // namespace gfxocc::machine
