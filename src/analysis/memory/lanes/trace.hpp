#pragma once

#include "analysis/memory/lanes/executor.hpp"
#include "analysis/memory/lanes/slice.hpp"
#include "flow/program.hpp"

namespace gfxocc::machine {

using InstructionTest = llvm::function_ref<bool(const Instruction&)>;

/// Follows the waves of a workgroup through a kernel and its callees.
class WaveTracer {
 public:
  WaveTracer(Program& program, const DecodedFunction& kernel, const WaveLaunch& launch)
      : program_(program), kernel_(kernel), launch_(launch), masks_(launch.wave_size) {}

  /// Shows the observer each memory instruction that the wave may execute: of the slice, if there
  /// is one. `is_open` says whether the observer can still learn from one. Throws Abandoned.
  void trace(int number, const std::optional<Slice>& slice, Observer observer,
             InstructionTest is_open);

 private:
  Program& program_;
  const DecodedFunction& kernel_;
  const WaveLaunch& launch_;
  Masks masks_;
};

}  // namespace gfxocc::machine
