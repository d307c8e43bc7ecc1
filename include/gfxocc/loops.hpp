// What one wave does in one trip of a loop. The fields are named as in the JSON; docs/loops.md says
// how they are counted. None of them is a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gfxocc/location.hpp"
#include "gfxocc/spills.hpp"
#include "gfxocc/text.hpp"

namespace gfxocc {

/// Instructions by the unit that they are issued to.
struct InstructionMix {
  int valu = 0;
  int matrix = 0;
  int salu = 0;
  int smem = 0;
  int vmem = 0;
  int lds = 0;
  int branch = 0;
  int wait = 0;
  int barrier = 0;
  int nop = 0;
  bool operator==(const InstructionMix&) const = default;
};

/// Asked for with every lane active, which is not traffic.
struct BytesAsked {
  int global_load = 0;
  int global_store = 0;
  int lds_load = 0;
  int lds_store = 0;
  int scratch_load = 0;
  int scratch_store = 0;
  int flat = 0;  ///< The part of the global bytes that may go to LDS or scratch instead.
  bool operator==(const BytesAsked&) const = default;
};

/// Of a loop's own blocks, without its inner loops.
struct TripCounts {
  int instructions = 0;
  SpillCounts spills;  ///< With those of the functions that it calls.
  InstructionMix mix;
  BytesAsked bytes;
  std::optional<int> matrix_cycles;  ///< Absent if those of an instruction are not known.
  int full_drains = 0;               ///< Waits for 0 with something pending.
  int forced_drains = 0;             ///< Those of them where no other count would prove anything.
  std::optional<int> lds_cycles;     ///< Absent unless those of every LDS access are known.
  bool operator==(const TripCounts&) const = default;
};

/// The most loads that are issued and not yet awaited.
struct LoadsInFlight {
  int vmem = 0;
  int lds = 0;
  int smem = 0;
  bool operator==(const LoadsInFlight&) const = default;
};

struct LoopPeak {
  int total_vgprs = 0;
  int sgprs = 0;
  bool operator==(const LoopPeak&) const = default;
};

struct LoopFacts {
  std::optional<int> parent;          ///< An index into the same list.
  int depth = 1;                      ///< In a callee, with that of its deepest call.
  std::uint64_t address = 0;          ///< Of the instruction that starts a trip.
  Location location;                  ///< Of the branch that repeats it.
  std::optional<std::int64_t> trips;  ///< Only where constants fix them.
  bool main = false;                  ///< It most likely holds the work.
  LoopPeak peak;
  TripCounts most;   ///< Each count is its own maximum over the paths of a trip.
  TripCounts least;  ///< Likewise its minimum.
  LoadsInFlight loads_in_flight;
  Text callee{};  ///< Null in the kernel itself.
  /// How often a wave runs it in all, with a guess for the trips that are not known. This is the
  /// one weight of code, and is never shown. It is 0 where the code can only end in a trap, and a
  /// loop that only polls or retries adds nothing to it.
  double runs = 1;
};

struct Loops {
  std::vector<LoopFacts> all;  ///< The kernel's own in address order, then those of each callee.
  std::optional<int> main;     ///< An index into that list.
  bool peak_is_elsewhere = false;  ///< The peak is outside the main loop, which has less live.

  [[nodiscard]] std::span<const LoopFacts> own() const {
    return {all.begin(),
            std::ranges::partition_point(all, [](const LoopFacts& loop) { return !loop.callee; })};
  }
};

}  // namespace gfxocc
