#pragma once

#include "analysis/kernel_code.hpp"
#include "gfxocc/memory.hpp"

namespace gfxocc::machine {

/// `depth` is not `none`.
Memory describe_memory_at(KernelCode& code, MemoryDepth depth);

template <MemoryDepth Depth>
Memory describe_memory(KernelCode& code) {
  return describe_memory_at(code, Depth);
}

/// What an access costs, over the waves and trips that run it.
struct LdsCycles {
  int least = 0;
  int most = 0;
};

/// Of an access in a loop. Absent if they are not known.
std::optional<LdsCycles> lds_cycles_of(KernelCode& code, const Instruction& instruction);

/// One past the highest byte of LDS that is surely accessed.
std::optional<ByteCount> lds_extent_of(KernelCode& code);

/// A flat access may, in a kernel that has LDS.
inline bool may_reach_lds(const MemoryAccess& access, const Kernel& kernel) {
  return access.is_in_lds() ||
         (access.space == AddressSpace::flat && (kernel.lds_bytes > 0 || kernel.uses_dynamic_lds));
}

}  // namespace gfxocc::machine
