// What the addresses of a wave's lanes look like: their stride, and the segments that they touch.
#pragma once

#include "analysis/memory/lanes/algebra.hpp"

namespace gfxocc::machine {

/// The step from lane to lane; or the gap between addresses that are evenly spaced in another
/// order; or else the step of three quarters of the lanes, as in the rows of a tile.
std::optional<std::int32_t> stride_of(const LaneAddresses& lanes);

/// The bytes from lane to lane, as a formula.
struct RunTimeStride {
  struct Part {
    std::int32_t bytes = 0;
    Monomial times;  ///< Empty for a value that is no product of arguments.
    bool operator==(const Part&) const = default;
  };
  std::int32_t constant = 0;
  llvm::SmallVector<Part, 1> parts;
  bool operator==(const RunTimeStride&) const = default;
};

/// The step that three quarters of the neighbouring lanes have, if there is one.
std::optional<RunTimeStride> stride_of(const Polynomial& address, LaneBits lanes,
                                       const Symbols& symbols);

/// Sorts the lanes into sets in which `are_alike(lane, other)` holds.
llvm::SmallVector<LaneBits, 8> partition(LaneBits lanes, auto are_alike) {
  llvm::SmallVector<LaneBits, 8> sets;
  for (; lanes != 0; lanes &= ~sets.back()) {
    LaneBits& set = sets.emplace_back(0);
    each_lane(lanes, [&, first = std::countr_zero(lanes)](int lane) {
      if (are_alike(first, lane)) set |= lane_bit(lane);
    });
  }
  return sets;
}

/// The sets of lanes whose distances from each other are known.
llvm::SmallVector<LaneBits, 8> rows_of(const Polynomial& address, LaneBits lanes);

struct Footprint {
  int segments = 0;
  int bytes = 0;
};

Footprint footprint_of(const LaneAddresses& lanes, int width);

}  // namespace gfxocc::machine
