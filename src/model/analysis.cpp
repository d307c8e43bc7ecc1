#include "gfxocc/analysis.hpp"

#include "model/compiler_view.hpp"
#include "model/known_counts.hpp"

namespace gfxocc {
namespace {

/// All that can be said from some of the counts, as from the error of a build that failed.
std::optional<Occupancy> failure_to_launch(const Kernel& kernel, const Unit& unit) {
  Occupancy failure;
  const Limits allowed = limits(unit, usage_of(kernel));
  if (allowed.lds == 0) failure.limited_by.add(Limiter::lds);
  if (allowed.scratch == 0) failure.limited_by.add(Limiter::scratch);
  if (kernel.workgroup_size_from == SizeSource::launch && allowed.workgroup_size == 0)
    failure.limited_by.add(Limiter::workgroup_size);
  return failure.limited_by.empty() ? std::nullopt : std::optional(failure);
}

void complete_compiler_answer(Kernel& kernel, bool trust_printed_waves) {
  CompilerAnswer& answer = kernel.compiler;
  const bool printed = answer.waves && trust_printed_waves;
  if (printed && (answer.min_waves || !kernel.declared_workgroup_size)) return;
  const CompilerCounts counts = compiler_counts_of(kernel);
  const CompilerInput input = compiler_input_of(kernel);
  const Range waves = compiler_of(kernel, answer.llvm)
                          .waves(counts.vgprs, counts.sgprs, input.lds_bytes, input.workgroup_size);
  if (!printed) answer.waves = waves.max;
  answer.min_waves = std::min(waves.min, *answer.waves);
}

/// A bound or a guess is no launch: hand-written kernels often keep a bound that they never use.
void shrink_open_workgroup_size(Kernel& kernel, const Unit& unit) {
  if (kernel.is_calculation || kernel.workgroup_size_from < SizeSource::bound) return;
  if (const auto size = largest_launchable_size(unit, usage_of(kernel))) {
    kernel.workgroup_size = *size;
    kernel.occupancy = occupancy(unit, usage_of(kernel));
  }
}

}  // namespace

Unit unit_of(const Kernel& kernel) {
  return make_unit(kernel.chip != nullptr ? *kernel.chip : *kernel.compiled_for, kernel.mode);
}

Unit compiled_unit_of(const Kernel& kernel) { return make_unit(*kernel.compiled_for, kernel.mode); }

Usage usage_of(const Kernel& kernel) {
  const Unit unit = unit_of(kernel);
  Usage usage{.vgprs = kernel.vgprs.value_or(0),
              .agprs = kernel.agprs.value_or(0),
              .sgprs = kernel.sgprs.value_or(0),
              .lds_bytes = kernel.all_lds_bytes().value_or(0),
              .workgroup_size = kernel.workgroup_size,
              .total_vgprs = kernel.total_vgprs.value_or(0),
              .scratch_bytes = kernel.scratch_bytes.value_or(0)};
  if (const auto blocks = kernel.stated.vgpr_blocks)
    usage.padded_vgprs = (*blocks + 1) * unit.vgprs.encoding_granule;
  if (const auto blocks = kernel.stated.sgpr_blocks)
    usage.padded_sgprs = (*blocks + 1) * sgpr_encoding_granule;
  return usage;
}

Compiler compiler_of(const Kernel& kernel, Llvm llvm) {
  return Compiler(compiled_unit_of(kernel), llvm, kernel.dynamic_vgpr_block);
}

Compiler own_compiler_of(const Kernel& kernel) {
  return compiler_of(kernel, rules_of(kernel.producer.value_or(22)));
}

std::optional<RegisterCap> cap_by_bound(const Kernel& kernel) {
  using enum RegisterCap::Cause;
  if (!kernel.total_vgprs || !kernel.declared_workgroup_size) return std::nullopt;
  const Compiler compiler = own_compiler_of(kernel);
  const int most = compiler.unit().max_vgprs;
  const int waves = std::max(compiler.planned_waves(compiler_input_of(kernel)).min, 1);
  const int cap = compiler.max_vgprs(waves);
  // Hand-written code can exceed its bound.
  if (cap >= most || *kernel.total_vgprs > cap)
    return RegisterCap{most, register_file, compiler.waves_by_vgprs(most)};
  return RegisterCap{cap, workgroup_bound, waves};
}

CompilerInput compiler_input_of(const Kernel& kernel) {
  return {.vgprs = kernel.vgprs.value_or(0),
          .agprs = kernel.agprs.value_or(0),
          .sgprs = kernel.sgprs.value_or(0),
          .lds_bytes = kernel.lds_bytes.value_or(0),
          .workgroup_size = kernel.declared_workgroup_size.value_or(any_workgroup_size)};
}

CompilerCounts compiler_counts_of(const Kernel& kernel) {
  const Usage usage = usage_of(kernel);
  // The descriptor's SGPR blocks are too coarse for the step at 100 in the older rules' table,
  // and under those rules SGPR padding never lowers the figure.
  const int described_sgprs =
      kernel.compiler.llvm >= llvm_since::sgpr_formula ? usage.padded_sgprs : 0;
  return {kernel.compiler.padded_vgprs.value_or(std::max(usage.total_vgprs, usage.padded_vgprs)),
          kernel.compiler.padded_sgprs.value_or(std::max(usage.sgprs, described_sgprs))};
}

bool padded_by_attribute(const Kernel& kernel) {
  const Compiler compiler = own_compiler_of(kernel);
  CompilerInput input = compiler_input_of(kernel);
  // A code object does not keep the low end of the size range, so allow for either extreme.
  const CompilerAnswer from_smallest = compiler.answer(input);
  input.workgroup_size.min = input.workgroup_size.max;
  const CompilerAnswer from_largest = compiler.answer(input);
  return kernel.stated.vgpr_blocks >
             std::max(from_smallest.vgpr_blocks, from_largest.vgpr_blocks) ||
         (compiler.unit().sgprs.size != 0 &&
          kernel.stated.sgpr_blocks >
              std::max(from_smallest.sgpr_blocks, from_largest.sgpr_blocks));
}

void analyse(Kernel& kernel, std::optional<Llvm> llvm) {
  const Llvm own_rules = rules_of(kernel.producer.value_or(22));
  kernel.compiler = kernel.stated;
  kernel.compiler.llvm = llvm.value_or(own_rules);
  kernel.occupancy.reset();
  if (kernel.compiled_for == nullptr) return;

  const Unit unit = unit_of(kernel);
  kernel.mode.wave_size = unit.wave_size;
  if (!counts_are_known(kernel)) {
    kernel.occupancy = failure_to_launch(kernel, unit);
    return;
  }
  kernel.occupancy = occupancy(unit, usage_of(kernel));
  if (!kernel.occupancy->launchable()) shrink_open_workgroup_size(kernel, unit);
  if (kernel.is_calculation && !kernel.stated.vgpr_blocks)
    kernel.compiler = compiler_of(kernel, kernel.compiler.llvm).answer(compiler_input_of(kernel));
  else
    complete_compiler_answer(kernel, kernel.compiler.llvm == own_rules);
}

}  // namespace gfxocc
