// What the model of cycles tells advice. docs/cycles.md gives the method and its limits.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gfxocc {

inline constexpr double minor_share = 0.05;

/// What a cure is worth.
struct Saving {
  /// Of the kernel's cycles, from 0 to 1. Absent where it cannot be told.
  std::optional<double> share{};
  /// The share stays under `minor_share` at half and double the latency, and with half the waves.
  bool is_minor = false;
  bool is_measured = false;  ///< It is from the stalls of the user's profile.
};

/// The share of a trip's cycles in which each pipe works.
struct PipeShares {
  double matrix = 0;
  double valu = 0;
  double salu = 0;
  double lds = 0;
  double vmem = 0;

  [[nodiscard]] double busiest() const { return std::max({matrix, valu, salu, lds, vmem}); }
};

/// `issue` is at a memory instruction whose queue is full.
enum class WaitKind : std::uint8_t { vmem, lds, smem, barrier, issue };

inline constexpr std::array all_wait_kinds{WaitKind::vmem, WaitKind::lds, WaitKind::smem,
                                           WaitKind::barrier, WaitKind::issue};

constexpr std::string_view name_of(WaitKind kind) {
  constexpr std::array<std::string_view, 5> names{"vmem", "lds", "smem", "barrier", "issue"};
  return names.at(static_cast<std::size_t>(kind));
}

/// The share of one wave's trip that it spends at each kind of wait. This is no saving: eight waves
/// can each wait for a fifth of the time while the VALU is always busy.
struct WaitShares {
  double vmem = 0;
  double lds = 0;
  double smem = 0;
  double barrier = 0;
  double issue = 0;

  double& operator[](WaitKind kind) { return this->*member(kind); }
  double operator[](WaitKind kind) const { return this->*member(kind); }

  static constexpr double WaitShares::* member(WaitKind kind) {
    constexpr std::array members{&WaitShares::vmem, &WaitShares::lds, &WaitShares::smem,
                                 &WaitShares::barrier, &WaitShares::issue};
    return members.at(static_cast<std::size_t>(kind));
  }
};

struct TripLoad {
  double per_trip = 0;  ///< Cycles in which each of a SIMD's waves makes one trip.
  PipeShares busy;
  WaitShares waiting;
};

}  // namespace gfxocc
