#pragma once

#include <span>

#include "analysis/memory/tally.hpp"

namespace gfxocc::machine {

struct TalliedAccess {
  const LdsAccess& access;
  const AccessTally& tally;
};

/// A run of LDS over which accesses overlap.
struct Array {
  ByteCount start = 0;
  ByteCount end = 0;
  int column_bytes = bank_width;  ///< Of its widest access.
  std::vector<const TalliedAccess*> accesses;
};

struct Rows {
  ByteCount origin = 0;  ///< Where the first one starts.
  int bytes = 0;
  int column_bytes = 0;
  int swizzled = 0;  ///< The n of the `column ^ (row % n)` that it is indexed with, or 0.
};

/// The rows that `worst` walks down, if the addresses tell them. `declared` is their length in the
/// debug information, or 0.
std::optional<Rows> tell_rows(const Array& array, const AccessTally& worst, int declared);

/// Whether the lanes are contiguous, and run on from row to row with no regard to where rows end.
bool is_sweep(const AccessTally& tally, const Rows& rows);

}  // namespace gfxocc::machine
