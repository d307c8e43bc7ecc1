// A trip's prices in the form in which each event of the model reads them: as whole numbers, and
// with all worked out that the steps before and after settle.
#pragma once

#include <limits>

#include "analysis/cycles/simd.hpp"

namespace gfxocc::machine::simd {

/// In parts of a cycle. Every price is a whole number of them, and leaves the lowest bits free for
/// the number of a wave.
using Time = std::int64_t;
inline constexpr Time finest_part = 64;  ///< Of a cycle or a byte, in any price.
inline constexpr Time wave_bits = 63;
inline constexpr Time cycle = finest_part * (wave_bits + 1);
inline constexpr Time never = std::numeric_limits<Time>::max() & ~wave_bits;

inline double cycles_of(Time time) { return static_cast<double>(time) / cycle; }

enum class Pipe : std::uint8_t { valu, matrix, transcendental, scalar, lds, vmem, none };
inline constexpr std::size_t pipe_count = 6;

template <class Array>
auto& of(Array& array, Pipe pipe) {
  return array[static_cast<std::size_t>(pipe)];
}

/// See `Price` and `IssueCost`. It has no padding, so that its bytes can be hashed.
struct Step {
  using Length = std::int32_t;
  Length hold = 0;
  Length result_latency = 0;
  Length valu = 0;
  Length matrix = 0;
  Length transcendental = 0;
  Length scalar = 0;
  Length lds = 0;
  Length vmem = 0;
  Length latency = 0;
  std::int32_t bytes = 0;  ///< In parts of a byte.

  Pipe gate = Pipe::none;
  std::uint8_t reads_from = 0;
  Counter raises = Counter::counter_count;
  std::array<std::uint8_t, counter_count> leaves{};
  bool accesses_memory = false;
  bool is_flat = false;
  bool is_hidden = false;
  bool is_wait = false;
  bool joins_waves = false;

  bool is_private = false;     ///< No other wave can tell when it is taken.
  bool stays_at_gate = false;  ///< The next step must pass the same gate.
  bool keeps_valu = false;     ///< That is the VALU's, and the wave is ready as soon as it opens.
};

/// By pipe, for how long a step takes it.
inline constexpr std::array pipe_times{&Step::valu,   &Step::matrix, &Step::transcendental,
                                       &Step::scalar, &Step::lds,    &Step::vmem};

std::vector<Step> steps_of(std::span<const Price> trip);

using PipeCycles = std::array<double, pipe_count>;

/// What one wave needs of each pipe.
PipeCycles demand_of(std::span<const Step> trip);

/// What the busiest pipe needs for a trip of every wave, and at least 1.
double busiest_cycles(const PipeCycles& demand, const Residents& residents);

}  // namespace gfxocc::machine::simd
