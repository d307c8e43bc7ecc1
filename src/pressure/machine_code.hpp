#pragma once

#include <map>

#include "pressure/analysed_routine.hpp"
#include "pressure/debug_info.hpp"

namespace gfxocc::pressure {

/// Profiles the kernels of one code object.
class MachineCode {
 public:
  /// Throws InputError.
  MachineCode(const Bytes& elf, SourceFiles& files) : image_(elf), debug_info_(image_, files) {}

  /// Null if the code object has no instruction of this kernel.
  [[nodiscard]] const Function* code_of(const Kernel& kernel) const;

  Position definition_of(const Function& function) { return debug_info_.definition_of(function); }

  /// Leaves the counts of live registers at 0.
  Profile profile_spills(const Kernel& kernel, const Function& function);

  Profile profile_pressure(const Kernel& kernel, const Function& function, PressureDepth depth);

 private:
  RoutineAnalyser& analyser_for(const Kernel& kernel);

  Image image_;
  DebugInfo debug_info_;
  std::map<int, RoutineAnalyser> analysers_;  ///< By wave size.
};

}  // namespace gfxocc::pressure
