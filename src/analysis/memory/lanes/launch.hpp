// What is known of a launch before its first instruction runs.
#pragma once

#include "analysis/memory/lanes/entry.hpp"
#include "analysis/memory/lanes/wave.hpp"

namespace gfxocc::machine {

/// In place of a wave's number: that number is a symbol too, so the trace holds for every wave.
inline constexpr int any_wave = -1;

/// Where work-item ids are packed into v0, each has so many bits.
inline constexpr int id_bits = 10;
/// Of the workgroup's size along x, in the dispatch packet. Those along y and z follow.
inline constexpr int size_in_dispatch_packet = 4;

/// Bytes of the kernarg segment whose value is given.
struct FixedBytes {
  int offset = 0;
  int size = 0;
  std::int64_t value = 0;
};

struct WaveLaunch {
  const Target* target = nullptr;
  int wave_size = 0;
  const EntryFacts* entry = nullptr;
  std::optional<std::uint32_t> settings;  ///< `COMPUTE_PGM_RSRC2`.
  int id_axes = 0;  ///< How many work-item IDs it is given; 0 if it is no compute kernel.
  bool packs_ids = false;
  Shape shape;
  SizeSource shape_from = SizeSource::assumed;
  bool shape_is_assumed = false;  ///< Then y and z are unknown.
  bool size_is_known = false;     ///< As opposed to a bound.
  std::vector<FixedBytes> fixed;  ///< A later one overrides an earlier one.
  std::optional<int> group_id;    ///< Along every axis, if one workgroup is to stand for all.

  [[nodiscard]] int waves() const { return ceil_div(shape.size(), wave_size); }

  /// Whether `any_wave` can be traced: all waves are full, and their ids differ by a uniform.
  [[nodiscard]] bool has_alike_waves() const {
    const auto is_power_of_two = [](unsigned size) { return std::has_single_bit(size); };
    return id_axes > 0 && shape.size() % wave_size == 0 &&
           (shape.x == shape.size() ||
            (is_power_of_two(shape.x) && (shape.z == 1 || is_power_of_two(shape.y))));
  }

  /// The register that starts with the workgroup's id. From gfx12 on, y and z share one.
  [[nodiscard]] std::optional<int> group_id_register(int axis) const {
    if (target->generation >= 12) return first_ttmp + (axis == 0 ? 9 : 7);
    const std::uint32_t enabled = settings.value_or(0) >> 7;
    if ((enabled >> axis & 1) == 0) return std::nullopt;
    const auto user_sgprs = static_cast<int>(*settings >> 1 & 31);
    return first_sgpr + user_sgprs + std::popcount(enabled & bits_below(axis));
  }
};

}  // namespace gfxocc::machine
