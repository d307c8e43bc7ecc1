#pragma once

#include "analysis/faults/rules.hpp"

namespace gfxocc::machine {

/// Gives the advice the share that it would save to remove this arithmetic, which may make it
/// minor. Unlike `weigh_remedy`, it knows that the hot code cannot be faster than device memory can
/// move its data. `never_run` are cycles that count as hot, in branches that are hardly ever taken.
void weigh_against_bandwidth(const Subject& s, KernelCode& code, std::span<const Site> removed,
                             Advice& advice, double never_run = 0);

/// The share that the hot writes among these accesses lose by filling only a part of each segment.
/// The model of cycles does not see that, since no wave waits for a write.
double share_of_scattered_writes(KernelCode& code, std::span<const std::uint64_t> addresses);

}  // namespace gfxocc::machine
