#pragma once

#include "analysis/memory/lanes/executor.hpp"
#include "analysis/memory/lanes/slice.hpp"
#include "flow/program.hpp"

namespace gfxocc::machine {

using InstructionTest = llvm::function_ref<bool(const Instruction&)>;

/// Follows one wave of a workgroup through a kernel and its callees, and shows the observer each
/// memory instruction that it may execute: of the slice, if there is one. `is_open` says whether
/// the observer can still learn from one. The waves of a launch share their `masks`. Throws
/// Abandoned.
void trace_wave(Program& program, const DecodedFunction& kernel, const WaveLaunch& launch,
                int number, Masks& masks, const Slice* slice, Observer observer,
                InstructionTest is_open);

}  // namespace gfxocc::machine
