// Follows every wave of a workgroup through the kernel, and tallies what its accesses cost.
#pragma once

#include <memory>
#include <vector>

#include "analysis/kernel_code.hpp"
#include "analysis/memory/tally.hpp"

namespace gfxocc::machine {

/// A memory instruction of the kernel or of a callee.
struct AccessSite {
  FunctionIndex function;
  std::size_t index;
  const Instruction& instruction;
  AccessTally tally;

  [[nodiscard]] AddressSpace space() const { return instruction.operation->memory->space; }
};

struct Survey {
  std::optional<Shape> shape;  ///< Absent if the code needs one and none is given.
  SizeSource shape_from = SizeSource::assumed;
  std::vector<std::unique_ptr<AccessSite>> sites;  ///< In address order.
  llvm::DenseMap<const Instruction*, AccessSite*> by_instruction;
  std::optional<ByteCount> lds_extent;
};

/// Of the accesses to LDS alone, which takes far less of the kernel to be carried out.
Survey survey_lds(KernelCode& code);
/// With those to global memory.
Survey survey_all(KernelCode& code);

}  // namespace gfxocc::machine
