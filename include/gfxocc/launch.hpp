// What a profile says of a kernel's launches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gfxocc {

/// The dispatches of one kernel with one workgroup size and LDS size.
struct Launch {
  std::int64_t dispatches = 0;
  std::optional<double> nanoseconds = 0;
  std::optional<double> time_share;             ///< Of all the kernel time in the profiles, 0 to 1.
  std::optional<std::int64_t> grid_workgroups;  ///< In the largest grid.

  void add(const Launch& other) {
    const bool grids_are_known = other.grid_workgroups && (grid_workgroups || dispatches == 0);
    grid_workgroups =
        grids_are_known ? std::max(grid_workgroups, other.grid_workgroups) : std::nullopt;
    nanoseconds = nanoseconds && other.nanoseconds
                      ? std::optional(*nanoseconds + *other.nanoseconds)
                      : std::nullopt;
    dispatches += other.dispatches;
  }
};

/// A name in a profile that fits no kernel of the inputs, or several.
struct UnmatchedLaunch {
  std::string name;
  int workgroup_size = 0;
  Launch launch;
  std::vector<std::string> candidates;
};

}  // namespace gfxocc
