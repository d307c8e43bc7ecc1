#pragma once

#include <vector>

#include "analysis/kernel_code.hpp"
#include "analysis/memory/tally.hpp"

namespace gfxocc::machine {

/// A memory instruction of the kernel or of a callee. One that may reach both LDS and global memory
/// has a site for each.
struct AccessSite {
  FunctionIndex function = the_kernel;
  std::size_t index = 0;
  const Instruction* instruction = nullptr;
  bool is_lds = false;

  [[nodiscard]] AddressSpace space() const { return instruction->operation->memory->space; }
};

/// What following a workgroup under one launch has found.
struct Findings {
  std::vector<AccessTally> tallies;  ///< By site.
  std::optional<ByteCount> lds_extent;
  int settled_by_formula = 0;
};

struct Survey : Findings {
  std::optional<Shape> shape;  ///< Absent if the code needs one and none is given or inferred.
  SizeSource shape_from = SizeSource::assumed;
  bool shape_is_inferred = false;
  std::vector<Shape> plausible_shapes;
  std::vector<AccessSite> sites;  ///< In address order.
  /// By instruction, its site in global memory and its site in LDS.
  std::array<llvm::DenseMap<const Instruction*, std::size_t>, 2> places;

  [[nodiscard]] std::optional<std::size_t> place_of(const Instruction& instruction,
                                                    bool is_lds) const {
    const auto& of_kind = places.at(is_lds ? 1 : 0);
    const auto found = of_kind.find(&instruction);
    return found != of_kind.end() ? std::optional(found->second) : std::nullopt;
  }
};

/// Of the accesses to LDS alone, which takes far less of the kernel to be carried out.
Survey survey_lds(KernelCode& code);
/// Of those of them that lie in a loop of their function, and only for their cycles.
Survey survey_lds_in_loops(KernelCode& code);
/// With those to global memory. It has `lds_extent` only if the report shows that.
Survey survey_all(KernelCode& code);

}  // namespace gfxocc::machine
