// One trip of one wave as a straight list of instructions, on which waits are tied to their loads
// and cycles are counted.
//
//     for (k = 0; k < n; ++k) {          the path of this loop has
//       if (k < m) a(); else b();          the longer arm, or both if the lanes can part here
//       for (j = 0; j < 4; ++j) c();       c four times, since constants fix these trips
//       while (more()) d();                d once, since nothing does
//       if (bad) abort();                  nothing of this
//     }
//
// The code of a callee stands behind its call. With a profile, the path avoids the blocks that ran
// in fewer than half of the trips.
#pragma once

#include <vector>

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// A loop, or without one a whole function.
struct Region {
  FunctionIndex function = the_kernel;
  std::optional<LoopIndex> loop{};
  auto operator<=>(const Region&) const = default;
};

/// An instruction with its place. `code.point_at(index, function)` has its address and its line.
struct PathStep {
  const Instruction* instruction = nullptr;
  FunctionIndex function = the_kernel;
  std::size_t index = 0;

  [[nodiscard]] const Operation& operation() const { return *instruction->operation; }
};

struct Path {
  Region region;
  std::vector<PathStep> steps;  ///< Never empty. An instruction may come several times.

  bool has_choices = false;     ///< It is the longest of several.
  bool has_open_loops = false;  ///< It goes once through an inner loop that may run more often.
  bool has_open_calls = false;  ///< It lacks a callee, which is unknown or too long.
  bool repeats_loops = false;   ///< It has all the trips of an inner loop.

  /// Whether the wave does not go straight on after this step.
  [[nodiscard]] bool jumps_at(std::size_t step) const {
    return steps[(step + 1) % steps.size()].instruction != steps[step].instruction + 1;
  }
};

/// Takes any function, and any loop that is not nested deeper than `budget::loop_depth`.
Path path_through(KernelCode& code, Region region);

/// How often a wave goes along a region's path, apart from the times that are in the paths of the
/// regions around it. So the paths of all regions, each times this, add up to the kernel.
struct RegionWeight {
  Region region;
  double runs = 0;
  double work = 0;  ///< Of all its trips, without other regions; roughly, in instructions.
  std::size_t steps = 0;
};

/// Those that have runs of their own, with the most work in all first. There is at least one.
std::vector<RegionWeight> weigh_regions(KernelCode& code);

}  // namespace gfxocc::machine
