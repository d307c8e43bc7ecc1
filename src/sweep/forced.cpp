#include "sweep/forced.hpp"

#include "gfxocc/analysis.hpp"

namespace gfxocc {

void force(std::string_view symbol, const SourceChange& change, UserBuild& build) {
  const auto add = [&](const char* attribute, std::string value) {
    build.attributes.push_back({std::string(symbol), attribute, std::move(value)});
  };
  if (change.max_workgroup_size)
    add("amdgpu-flat-work-group-size", formatted("1,{}", *change.max_workgroup_size));
  if (change.min_waves_per_eu) add("amdgpu-waves-per-eu", std::to_string(*change.min_waves_per_eu));
  if (change.sched_strategy) add("amdgpu-sched-strategy", *change.sched_strategy);
}

bool shows_settings(const Kernel& built, const Kernel& unchanged) {
  return resources_of(built) != resources_of(unchanged) ||
         built.declared_workgroup_size != unchanged.declared_workgroup_size;
}

std::optional<int> control_bound(const Kernel& kernel) {
  const Range sizes = kernel.declared_workgroup_size.value_or(any_workgroup_size);
  if (sizes.min == sizes.max) return std::nullopt;
  return sizes.max == max_workgroup_size ? sizes.max / 2 : max_workgroup_size;
}

std::optional<std::string> why_waves_are_idle(const Kernel& kernel, int waves) {
  if (kernel.compiled_for == nullptr) return std::nullopt;
  const Compiler compiler(compiled_unit_of(kernel), kernel.compiler.llvm,
                          kernel.dynamic_vgpr_block);
  const Range sizes = kernel.declared_workgroup_size.value_or(any_workgroup_size);
  const Range possible =
      compiler.planned_waves({.lds_bytes = kernel.lds_bytes.value_or(0), .workgroup_size = sizes});
  if (waves > compiler.unit().wave_slots)
    return formatted("LLVM ignores a minimum above the {} wave slots", compiler.unit().wave_slots);
  if (waves > possible.max)
    return formatted("LLVM ignores a minimum above the {} that LDS and the workgroup size allow",
                     possible.max);
  if (waves < possible.min)
    return formatted("LLVM ignores a minimum below the {} that a workgroup of {} needs",
                     possible.min, sizes.max);
  if (kernel.total_vgprs > compiler.max_vgprs(waves))
    return formatted(
        "it did not hold the kernel to the VGPRs that it allows; look for -O0, a "
        "callee, inline assembly or a compiler that it did not reach");
  return std::nullopt;
}

std::optional<std::string> why_bound_is_idle(const Kernel& kernel, int bound) {
  const std::optional<Range>& sizes = kernel.declared_workgroup_size;
  if (!sizes || sizes->max == bound) return std::nullopt;
  if (sizes->min == sizes->max)
    return formatted("the kernel requires workgroups of {}", sizes->max);
  return formatted("the bound is still {}; look for -O0 or a compiler that it did not reach",
                   sizes->max);
}

}  // namespace gfxocc
