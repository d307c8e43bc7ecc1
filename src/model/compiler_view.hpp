// An analysed kernel as the compiler saw it.
#pragma once

#include <string>

#include "gfxocc/analysis.hpp"
#include "gfxocc/demand.hpp"

namespace gfxocc {

/// The compiler of the kernel's own target, which for generic code is not the chip's.
Compiler compiler_of(const Kernel& kernel, Llvm llvm);

/// The one that built the kernel.
Compiler own_compiler_of(const Kernel& kernel);

/// The most that the kernel's bound lets its compiler take; absent if the bound is unknown.
std::optional<RegisterCap> cap_by_bound(const Kernel& kernel);

/// The kernel's counts as the compiler saw them, without any waves-per-eu attribute.
CompilerInput compiler_input_of(const Kernel& kernel);

/// The padded counts from which the compiler's `; Occupancy:` follows.
struct CompilerCounts {
  int vgprs;
  int sgprs;
};
CompilerCounts compiler_counts_of(const Kernel& kernel);

/// Whether the descriptor holds more padding than LDS and workgroup size make the compiler add.
bool padded_by_attribute(const Kernel& kernel);

/// Why the compiler's figure is not the hardware's, for a kernel that launches.
std::string reasons_for_difference(const Kernel& kernel);

}  // namespace gfxocc
