// Where a kernel's cycles go, as trips: a path through each loop whose trips are not fixed, and one
// through the rest. This is what a rule looks at; savings.hpp tells it what a cure is worth.
//
//     for (const PathStep& each : code.ask<hot_instructions>())
//       if (each.operation().kind() == OpcodeClass::read_agpr) ...
//
//     for (const Trip& trip : code.ask<find_trips>())
//       for (const PathAccess& load : trip.waits.accesses)
//         if (load.is_load && load.is_vmem() && load.wait && load.trips_ahead == 0) ...
//
// A loop whose trips constants fix is part of the trip around it. To look at such a loop by itself,
// take `tie_waits(code, path_through(code, {function, loop}))`.
#pragma once

#include "analysis/waits/waits.hpp"

namespace gfxocc::machine {

struct Trip {
  Path path;
  Waits waits;
  double runs = 1;        ///< See `RegionWeight`.
  double work_share = 1;  ///< Of the kernel's instructions as they run. The first has the most.
};

/// There is at least one. The lightest are left out once `budget::path_steps` is used up.
std::vector<Trip> find_trips(KernelCode& code);

/// Each once, on whichever path it lies, by function and in layout order: all that runs more than
/// once, and also the rest if that does a fifth of the work. Code that can only end in a trap, or
/// that a profile never saw, is not hot.
std::vector<PathStep> hot_instructions(KernelCode& code);

/// How often a wave runs it; see `LoopFacts::runs`.
double runs_of(KernelCode& code, const PathStep& step);

/// The instruction of the kernel, or else of a callee, at an address that a result gives.
std::optional<PathStep> instruction_at(KernelCode& code, std::uint64_t address);

}  // namespace gfxocc::machine
