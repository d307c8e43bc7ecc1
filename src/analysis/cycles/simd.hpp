// One SIMD, whose resident waves all make the same trip again and again. It knows nothing of
// instructions but their prices.
#pragma once

#include <span>
#include <vector>

#include "analysis/waits/pending.hpp"
#include "gfxocc/saving.hpp"
#include "isa/costs.hpp"

namespace gfxocc::machine {

/// What one step of a path takes. The cycles of a unit that SIMDs share are multiplied by those
/// SIMDs, since the others are taken to do the same.
struct Price {
  IssueCost issue;
  float lds = 0;
  float vmem = 0;
  float bytes = 0;    ///< That it keeps in flight.
  float latency = 0;  ///< Until its data is there.

  // Of an access.
  std::optional<Counter> raises;
  bool is_flat = false;
  bool is_hidden = false;  ///< Its counter falls at once, though its bytes stay in flight.

  /// Of a wait, by counter: how many accesses may stay pending.
  std::array<std::uint8_t, counter_count> leaves = CounterEvent().limits;
  bool is_wait = false;

  /// How many steps back the result is made that it waits for longest; 0 for none.
  std::uint8_t reads_from = 0;
};

/// Results that are further back are ready, since each step takes a cycle.
inline constexpr int dependency_window = 32;

struct Residents {
  int waves = 1;
  int workgroup_waves = 1;  ///< Those of them that one barrier joins.
  int sharers = 1;          ///< The SIMDs of the CU that have a wave.
};

/// Every figure is in cycles, for one trip of one wave.
struct StepTime {
  double stall = 0;   ///< Before it could issue.
  double blamed = 0;  ///< Of an access: the stalls of the waits in which it came back last.
  std::array<float, counter_count> stall_by_counter{};  ///< Of a wait.
};

struct SteadyState {
  double per_trip = 0;  ///< Cycles in which every wave makes a trip.
  PipeShares busy;
  std::vector<StepTime> steps;
};

SteadyState run_simd(std::span<const Price> trip, const Residents& residents,
                     const SharedUnits& shared);

/// The same run's `per_trip` alone, which is quicker.
double cycles_per_trip(std::span<const Price> trip, const Residents& residents,
                       const SharedUnits& shared);

/// What the busiest pipe needs. This takes no run, and `per_trip` is never less.
double least_cycles_per_trip(std::span<const Price> trip, const Residents& residents);

}  // namespace gfxocc::machine
