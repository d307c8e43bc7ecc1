#include "read/objects/reconcile.hpp"

#include <llvm/ADT/StringExtras.h>

#include "gfxocc/analysis.hpp"
#include "model/note_code.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

void take_metadata(const KernelMetadata& metadata, Kernel& kernel) {
  kernel.name = metadata.name;
  kernel.total_vgprs = metadata.total_vgprs;
  if (metadata.agprs) kernel.agprs = metadata.agprs;
  kernel.sgprs = metadata.sgprs;
  kernel.vgpr_spills = metadata.vgpr_spills;
  kernel.sgpr_spills = metadata.sgpr_spills;
  kernel.lds_bytes = metadata.lds_bytes;
  kernel.scratch_bytes = metadata.scratch_bytes;
  if (metadata.dynamic_stack) kernel.dynamic_stack = *metadata.dynamic_stack != 0;
  kernel.uses_dynamic_lds = metadata.uses_dynamic_lds;
  if (metadata.has_argument_types && metadata.vgpr_spills) kernel.language = Language::opencl;
  kernel.mode.wave_size = metadata.wave_size.value_or(0);
  kernel.mode.cu_mode = metadata.wgp_mode == 0;
  if (kernel.compiled_for != nullptr)
    kernel.mode.wave_size = real_wave_size(*kernel.compiled_for, kernel.mode.wave_size);

  if (const auto size = metadata.required_workgroup_size) {
    kernel.declared_workgroup_size = {*size, *size};
    kernel.offer_workgroup_size(*size, SizeSource::required);
  } else if (metadata.max_workgroup_size > 0) {
    kernel.declared_workgroup_size = {1, *metadata.max_workgroup_size};
    kernel.offer_workgroup_size(*metadata.max_workgroup_size, SizeSource::bound);
  }
}

/// Whether a compiler that caps the kernel at some number of waves would write these blocks.
/// Compilers also write spill counts, which people and most generators leave out.
bool is_padding(const Kernel& kernel, int blocks, int block_size,
                int (Compiler::*padded)(int) const) {
  if (!kernel.vgpr_spills) return false;
  for (const bool trap_handler : {true, false}) {
    const Compiler compiler(
        make_unit(*kernel.compiled_for, {kernel.mode.wave_size, false, trap_handler}), Llvm::v22,
        kernel.dynamic_vgpr_block);
    for (int waves = 1; waves < compiler.unit().wave_slots; ++waves)
      if (ceil_div((compiler.*padded)(waves), block_size) == blocks + 1) return true;
  }
  return false;
}

class Reconciler {
 public:
  Reconciler(const Descriptor& descriptor, Kernel& kernel)
      : descriptor_(descriptor), kernel_(kernel) {}

  void run() {
    kernel_.mode.wave_size = descriptor_.wave_size;
    kernel_.mode.cu_mode = !descriptor_.wgp_mode;
    kernel_.dynamic_stack = kernel_.dynamic_stack.value_or(false) || descriptor_.dynamic_stack;
    kernel_.stated.vgpr_blocks = descriptor_.vgpr_blocks;
    kernel_.stated.sgpr_blocks = descriptor_.sgpr_blocks;
    kernel_.stated.accum_offset = descriptor_.accum_offset;
    kernel_.stated.padded_vgprs = descriptor_.exact_vgprs;
    kernel_.stated.padded_sgprs = descriptor_.exact_sgprs;
    note_features();

    const Unit unit = compiled_unit_of(kernel_);
    take_vgprs(unit);
    correct("bytes of LDS", kernel_.lds_bytes, descriptor_.lds_bytes);
    take_sgprs(unit);
    correct("bytes of scratch", kernel_.scratch_bytes, descriptor_.scratch_bytes);
    if (!corrections_.empty())
      add_note(
          kernel_, NoteCode::stale_metadata,
          formatted("The metadata says {}. The hardware reads the descriptor, so that is used.",
                    llvm::join(corrections_, "; ")));
  }

 private:
  void note_features() {
    for (const std::string_view feature : descriptor_.not_modelled)
      add_note(kernel_, NoteCode::not_modelled,
               formatted("The kernel uses {}, which the hardware's answer leaves out.", feature));
    if (!descriptor_.dynamic_vgprs) return;
    constexpr int small_block = 16;
    kernel_.dynamic_vgpr_block =
        kernel_.total_vgprs > 8 * small_block ? 2 * small_block : small_block;
    add_note(
        kernel_, NoteCode::assumed_vgpr_block,
        formatted("The descriptor does not give the size of dynamic VGPR blocks; {} is assumed.",
                  kernel_.dynamic_vgpr_block));
  }

  void take_vgprs(const Unit& unit) {
    const int block_size = unit.vgprs.encoding_granule;
    const int described =
        descriptor_.exact_vgprs.value_or((descriptor_.vgpr_blocks + 1) * block_size);
    const int blocks_used = ceil_div(std::max(kernel_.total_vgprs.value_or(0), 1), block_size) - 1;
    if (!kernel_.total_vgprs || blocks_used > descriptor_.vgpr_blocks ||
        (blocks_used < descriptor_.vgpr_blocks &&
         !is_padding(kernel_, descriptor_.vgpr_blocks, block_size, &Compiler::min_vgprs)))
      correct("VGPRs", kernel_.total_vgprs, described);
  }

  void take_sgprs(const Unit& unit) {
    if (unit.sgprs.size == 0) {
      // The blocks mean nothing here, and no count can keep such a kernel from launching.
      if (!kernel_.sgprs) kernel_.sgprs = descriptor_.exact_sgprs;
      if (kernel_.sgprs > unit.sgprs.max) kernel_.sgprs = unit.sgprs.max;
      return;
    }
    const int in_blocks = (descriptor_.sgpr_blocks + 1) * sgpr_encoding_granule;
    const int described = std::min(descriptor_.exact_sgprs.value_or(in_blocks), unit.sgprs.max);
    const int allocated = round_up(in_blocks, unit.sgprs.granule);
    const int needed = round_up(std::max(kernel_.sgprs.value_or(0), 1), unit.sgprs.granule);
    if (!kernel_.sgprs || needed > allocated || kernel_.sgprs > unit.sgprs.max ||
        (needed < allocated && !is_padding(kernel_, descriptor_.sgpr_blocks, sgpr_encoding_granule,
                                           &Compiler::min_sgprs)))
      correct_sgprs(unit, described);
  }

  /// Most hand-written kernels have a stale count, and in few of them SGPRs set the waves.
  void correct_sgprs(const Unit& unit, int described) {
    const auto waves_with = [&](int sgprs) {
      const Usage single_wave{
          .sgprs = std::min(sgprs, unit.sgprs.max),
          .workgroup_size = unit.wave_size,
          .total_vgprs = (descriptor_.vgpr_blocks + 1) * unit.vgprs.encoding_granule};
      const int by_lds = limits(unit, {.lds_bytes = descriptor_.lds_bytes}).lds;
      const int size = std::min(kernel_.workgroup_size, max_workgroup_size);
      return std::min(limits(unit, single_wave).workgroups() / unit.simds,
                      by_lds == unlimited ? unlimited : busiest_simd(unit, by_lds, size));
    };
    if (kernel_.sgprs && waves_with(*kernel_.sgprs) == waves_with(described)) kernel_.sgprs.reset();
    correct("SGPRs", kernel_.sgprs, described);
  }

  template <class Number>
  void correct(std::string_view what, std::optional<Number>& value, Number described) {
    if (value && *value != described)
      corrections_.push_back(
          formatted("{} {} where the descriptor has {}", *value, what, described));
    value = described;
  }

  const Descriptor& descriptor_;
  Kernel& kernel_;
  std::vector<std::string> corrections_;
};

/// The total tells the architectural VGPRs exactly where there are no AGPRs, and else bounds them.
void split_total(Kernel& kernel) {
  if (!kernel.total_vgprs) return;
  const int total = *kernel.total_vgprs;
  if (kernel.compiled_for == nullptr) {
    if (kernel.agprs.value_or(0) == 0) kernel.vgprs = total;
    return;
  }
  if (kernel.compiled_for->architecture->agprs != AgprFile::unified) {
    kernel.vgprs = total;
    return;
  }
  const int below_agprs = kernel.stated.accum_offset.value_or(
      std::clamp(total - kernel.agprs.value_or(0), 0, max_registers_per_kind));
  kernel.vgprs = std::min(total, below_agprs);
  // Any more than a wave can name are padding.
  if (!kernel.agprs && kernel.stated.accum_offset)
    kernel.agprs = std::min(total - *kernel.vgprs, max_registers_per_kind);
}

}  // namespace

Kernel reconcile(const TargetId& target, const KernelMetadata& metadata,
                 const std::optional<Descriptor>& descriptor) {
  Kernel kernel = target.new_kernel();
  take_metadata(metadata, kernel);
  if (descriptor) {
    if (!metadata.total_vgprs)
      add_note(kernel, NoteCode::no_metadata,
               "No metadata gives the counts, so they are the descriptor's, "
               "which may be rounded up or padded.");
    Reconciler(*descriptor, kernel).run();
  }
  split_total(kernel);
  return kernel;
}

void offer_exact_vgprs(int vgprs, Kernel& kernel) {
  if (kernel.compiled_for == nullptr || !kernel.agprs) return;
  if (make_unit(*kernel.compiled_for).total_vgprs(vgprs, *kernel.agprs) == kernel.total_vgprs)
    kernel.vgprs = vgprs;
}

}  // namespace gfxocc
