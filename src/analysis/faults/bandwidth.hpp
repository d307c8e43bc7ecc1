#pragma once

#include "analysis/faults/rules.hpp"

namespace gfxocc::machine {

struct LessArithmetic {
  std::span<const Site> removed;
  /// The cycles of arithmetic that counts as hot, but lies in branches that are hardly ever taken.
  double never_run = 0;
};

/// Gives the advice the share that the cure could save, which may make it minor.
/// Unlike `weigh_remedy`, it knows that the hot code cannot be faster than device memory can move
/// its data.
void weigh_against_bandwidth(const Subject& s, KernelCode& code, const LessArithmetic& cure,
                             Advice& advice);

/// The share that the hot writes among these accesses lose by filling only a part of each segment.
/// The model of cycles does not see that, since no wave waits for a write.
double share_of_scattered_writes(KernelCode& code, std::span<const std::uint64_t> addresses);

}  // namespace gfxocc::machine
