// The rules that `check` can report.
#pragma once

#include <array>
#include <string_view>

namespace gfxocc {

struct Rule {
  std::string_view name;
  std::string_view summary;
  std::string_view help;
};

/// The gravest first.
inline constexpr auto check_rules = std::to_array<Rule>({
    {"cannot_launch", "The kernel cannot launch",
     "Not one workgroup fits on a compute unit. Use fewer registers, less LDS or a smaller "
     "workgroup."},
    {"beyond_allocation", "The code names registers that the kernel is not given",
     "Its descriptor allocates too few, so it computes wrong results. Raise .amdhsa_next_free_vgpr "
     "or .amdhsa_next_free_sgpr."},
    {"regression", "The kernel is worse than in the baseline",
     "It has fewer waves, more spills, more scratch or a new fault. If that is intended, accept it "
     "with --update-baseline."},
    {"not_compared", "The kernel cannot be compared with the baseline",
     "One side does not give a value that may have got worse. Pass the code object, or leave the "
     "value out with --ignore."},
    {"min_waves", "Fewer waves per SIMD than the budget",
     "Too few waves fit, or the input does not tell how many. `gfxocc explain` shows the limit."},
    {"forbid", "The kernel has a fault that is forbidden",
     "`gfxocc advise` says what to change. To allow the fault in one kernel, give its entry in "
     "gfxocc.toml an `ignore`."},
    {"max_loop_spills", "More spills to scratch inside loops than the budget",
     "Such a spill goes to memory on every trip. `gfxocc pressure` shows the loop and the cause."},
    {"max_vgpr_spills", "More VGPR spills than the budget",
     "They go to scratch or to AGPRs. `gfxocc pressure` shows where, and what caps the registers."},
    {"max_spills", "More spills than the budget",
     "The compiler ran out of registers. `gfxocc pressure` shows the lines that hold them."},
    {"max_scratch", "More scratch than the budget",
     "Spills, private arrays and call frames live in scratch memory. `gfxocc pressure` tells them "
     "apart."},
    {"max_vgprs", "More VGPRs than the budget",
     "AGPRs count too. `gfxocc pressure` shows the lines that hold the registers."},
    {"max_sgprs", "More SGPRs than the budget", "VCC and the other reserved SGPRs count too."},
    {"max_lds", "More LDS than the budget",
     "Static and dynamic LDS count together. Give the dynamic size with --dynamic-lds."},
    {"max_lds_ways", "A worse LDS bank conflict than the budget",
     "Or an access whose cost is not known. `gfxocc memory` shows the lines, and what removes it."},
    {"added", "The kernel is not in the baseline", "Accept it with --update-baseline."},
    {"removed", "A kernel of the baseline is gone", "Accept that with --update-baseline."},
});

}  // namespace gfxocc
