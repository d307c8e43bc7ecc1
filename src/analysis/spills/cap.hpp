#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// Absent if the input does not give the kernel's workgroup bound or its registers.
std::optional<RegisterCap> register_cap_of(KernelCode& code, const std::optional<Demand>& demand);

/// What a kernel that spills at its cap would take without it, beyond what is live: the holes that
/// the allocator left even so, and an estimate of what the compiler would spend if it had room.
int unusable_registers(KernelCode& code, const RegisterDemand& demand);

}  // namespace gfxocc::machine
