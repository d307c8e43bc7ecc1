// The user's profile, laid over a kernel's instructions.
#pragma once

#include "analysis/kernel_code.hpp"
#include "gfxocc/cycles.hpp"

namespace gfxocc::machine {

/// Null where the profile has no row for it, or the kernel no profile.
const MeasuredInstruction* measured_at(KernelCode& code, FunctionIndex function,
                                       std::size_t instruction);

/// How often the traced waves ran a block, in all. It is 0 for samples.
double hits_of(KernelCode& code, FunctionIndex function, const Block& block);

/// Puts what the profile saw in the place of the guessed runs. The kernel must have one.
void weigh_by_profile(KernelCode& code, std::span<FunctionWeights> weights);

}  // namespace gfxocc::machine
