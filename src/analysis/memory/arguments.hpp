// The kernel's arguments, between the user's names for them and their bytes in the kernarg segment.
#pragma once

#include "analysis/kernel_code.hpp"
#include "analysis/memory/lanes/launch.hpp"
#include "analysis/memory/patterns.hpp"

namespace gfxocc::machine {

/// Empty for code without metadata.
const EntryFacts& entry_of(KernelCode& code);

Declarations find_declarations(KernelCode& code);

/// The values that the user has given. One that fits no argument leaves a note.
std::vector<FixedBytes> given_arguments(KernelCode& code);

/// `value` in every argument that may be a size, and as the number of workgroups; `flag` in every
/// one that may be a `bool`.
std::vector<FixedBytes> typical_arguments(const EntryFacts& entry, std::int32_t value, bool flag);

/// Fills in `stride_formula` and `stride_by`.
void name_stride(KernelCode& code, const RunTimeStride& stride, MemoryInstruction& access);

}  // namespace gfxocc::machine
