// A unit is the block on which one workgroup lives: a CU, or a WGP of two CUs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "gfxocc/error.hpp"
#include "gfxocc/target.hpp"

namespace gfxocc {

using ByteCount = std::int64_t;

template <class Number>
constexpr Number ceil_div(Number value, int divisor) {
  return (value + divisor - 1) / divisor;
}
template <class Number>
constexpr Number round_up(Number value, int granule) {
  return ceil_div(value, granule) * granule;
}
template <class Number>
constexpr Number round_down(Number value, int granule) {
  return value / granule * granule;
}

/// How a kernel uses the target.
struct Mode {
  int wave_size = 0;  ///< 0 for the target's default.
  bool cu_mode = false;
  bool trap_handler = true;  ///< ROCm installs one; graphics drivers do not.
};

/// A target's resources in one mode.
struct Unit {
  const Target* target;
  int wave_size;
  bool is_wgp;
  int simds;
  int wave_slots;  ///< Per SIMD.
  VgprFile vgprs;
  int max_vgprs;
  AgprFile agprs;
  SgprFile sgprs;
  int trap_sgprs;
  int lds_pool;
  int max_lds;
  int lds_granule;
  int barriers;
  int max_scratch;  ///< Bytes for each lane.

  [[nodiscard]] constexpr int waves_in(int workgroup_size) const {
    return std::max(ceil_div(workgroup_size, wave_size), 1);
  }

  /// What VGPRs and AGPRs take together. On a unified file AGPRs start at a multiple of four.
  [[nodiscard]] constexpr int total_vgprs(int vgpr_count, int agpr_count) const {
    if (agprs == AgprFile::unified && agpr_count > 0) return round_up(vgpr_count, 4) + agpr_count;
    return std::max(vgpr_count, agpr_count);
  }
};

constexpr int default_wave_size(const Target& target) {
  return target.architecture->wave32.size != 0 ? 32 : 64;
}

constexpr bool offers_wave_size(const Target& target, int wave_size) {
  return (wave_size == 32 && target.architecture->wave32.size != 0) ||
         (wave_size == 64 && target.architecture->wave64.size != 0);
}

/// A wave's scratch must fit the field that tells the hardware its size: 13 bits of KiB up to
/// gfx10, and units of 256 bytes in 15 bits on gfx11 and in 18 bits later. Source: llc 22.
constexpr int max_scratch_per_wave(const Target& target) {
  if (target.generation <= 10) return ((1 << 13) - 1) * 1024;
  return ((1 << (target.generation == 11 ? 15 : 18)) - 1) * 256;
}

namespace detail {
/// Apart from `make_unit`, which is then small enough to be inlined.
[[noreturn]] inline void reject_wave_size(const Target& target, int wave_size) {
  throw UsageError(std::string(target.name) + " has no wave size " + std::to_string(wave_size));
}
}  // namespace detail

/// Throws UsageError if the target lacks the wave size.
constexpr Unit make_unit(const Target& target, Mode mode = {}) {
  const Architecture& row = *target.architecture;
  const int wave_size = mode.wave_size != 0 ? mode.wave_size : default_wave_size(target);
  if (!offers_wave_size(target, wave_size)) detail::reject_wave_size(target, wave_size);
  const bool half_wgp = row.modes == Modes::cu_or_wgp && mode.cu_mode;
  const int shares = half_wgp ? 2 : 1;
  return {.target = &target,
          .wave_size = wave_size,
          .is_wgp = row.modes != Modes::cu && !half_wgp,
          .simds = 4 / shares,
          .wave_slots = row.wave_slots,
          .vgprs = wave_size == 32 ? row.wave32 : row.wave64,
          .max_vgprs = row.max_vgprs,
          .agprs = row.agprs,
          .sgprs = row.sgprs,
          .trap_sgprs = mode.trap_handler && row.sgprs.size != 0 ? trap_handler_sgprs : 0,
          .lds_pool = row.lds_pool / shares,
          .max_lds = std::min(row.max_lds, row.lds_pool / shares),
          .lds_granule = row.lds_granule,
          .barriers = row.barriers / shares,
          .max_scratch = max_scratch_per_wave(target) / wave_size};
}

/// Throws UsageError if no target has this name.
constexpr Unit make_unit(std::string_view target_name, Mode mode = {}) {
  const Target* target = find_target(target_name);
  if (target == nullptr) throw UsageError("unknown target '" + std::string(target_name) + "'");
  return make_unit(*target, mode);
}

}  // namespace gfxocc
