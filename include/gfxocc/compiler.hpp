// The compiler's answer: what LLVM prints as `; Occupancy:` and writes into the descriptor.
// These rules follow LLVM's behaviour, also where it departs from the hardware.
#pragma once

#include <array>
#include <optional>

#include "gfxocc/hardware.hpp"

namespace gfxocc {

/// A release's rules. `v24` is the development line after 23.
enum class Llvm { v19 = 19, v20 = 20, v21 = 21, v22 = 22, v23 = 23, v24 = 24 };

inline constexpr std::array llvm_releases{Llvm::v19, Llvm::v20, Llvm::v21,
                                          Llvm::v22, Llvm::v23, Llvm::v24};

/// The rules of an LLVM major version, or of the nearest one that is known.
constexpr Llvm rules_of(int major_version) {
  return std::clamp(static_cast<Llvm>(major_version), llvm_releases.front(), llvm_releases.back());
}

/// The first release with each rule, and the pull request of llvm/llvm-project that brought it.
/// Up to 22, each release's llc confirms it; the later ones rest on the requests' dates.
namespace llvm_since {
inline constexpr Llvm size_range = Llvm::v20;         ///< #123748
inline constexpr Llvm workgroup_padding = Llvm::v21;  ///< #137807
inline constexpr Llvm dynamic_vgprs = Llvm::v21;
inline constexpr Llvm no_rdna_sgpr_blocks = Llvm::v22;
inline constexpr Llvm unpadded_dynamic_vgprs = Llvm::v23;  ///< #185981
inline constexpr Llvm sgpr_formula = Llvm::v23;            ///< #201342
inline constexpr Llvm lds_rounding = Llvm::v23;            ///< #205637
inline constexpr Llvm true_lds_granule = Llvm::v24;        ///< #224852
inline constexpr Llvm true_lds_pool = Llvm::v24;           ///< #223185
}  // namespace llvm_since

struct Range {
  int min = 0;
  int max = 0;
  constexpr bool operator==(const Range&) const = default;
};

inline constexpr Range any_workgroup_size{1, max_workgroup_size};

/// The descriptor counts SGPRs in multiples of this.
inline constexpr int sgpr_encoding_granule = 8;

/// What the compiler knows of a kernel.
struct CompilerInput {
  int vgprs = 0;
  int agprs = 0;
  int sgprs = 0;
  ByteCount lds_bytes = 0;                    ///< Static only.
  Range workgroup_size = any_workgroup_size;  ///< `amdgpu-flat-work-group-size`
  std::optional<Range> waves_per_eu{};        ///< `amdgpu-waves-per-eu`; a max of 0 is "no max".
};

struct CompilerAnswer {
  Llvm llvm = Llvm::v22;
  std::optional<int> waves;
  std::optional<int> min_waves;
  std::optional<int> vgpr_blocks;
  std::optional<int> sgpr_blocks;
  std::optional<int> accum_offset;
  std::optional<int> padded_vgprs;  ///< `NumVGPRsForWavesPerEU`
  std::optional<int> padded_sgprs;
};

/// The SGPRs that the compiler counts on top of the numbered ones.
constexpr int extra_sgprs(const Target& target, bool vcc, bool flat_scratch, bool xnack) {
  const int for_vcc = vcc ? 2 : 0;
  if (target.generation >= 10) return for_vcc;
  if (target.generation <= 7) return flat_scratch ? 4 : for_vcc;
  if (flat_scratch || target.has(traits::always_flat_scratch)) return 6;
  return xnack ? 4 : for_vcc;
}

/// The fixed steps by which LLVM up to 22 turns SGPRs into waves. They ignore the trap handler
/// and are not capped at the target's slots.
constexpr int sgpr_table_waves(int generation, int sgprs) {
  if (generation <= 7) return std::clamp(16 - ceil_div(sgprs, 8), 5, 10);
  if (sgprs <= 80) return 10;
  if (sgprs <= 88) return 9;
  return sgprs <= 100 ? 8 : 7;
}

class Compiler {
 public:
  /// `dynamic_vgpr_block` is 16 or 32 for a kernel with dynamic VGPRs, else 0.
  constexpr explicit Compiler(const Unit& unit, Llvm llvm = Llvm::v22, int dynamic_vgpr_block = 0)
      : unit_(unit),
        llvm_(llvm),
        dynamic_vgprs_(dynamic_vgpr_block != 0 && llvm >= llvm_since::dynamic_vgprs) {
    const RivalValues& disputed = unit.target->architecture->rival;
    if (disputed.barriers != 0) unit_.barriers = disputed.barriers;
    if (disputed.lds_pool != 0 && llvm < llvm_since::true_lds_pool)
      unit_.lds_pool = disputed.lds_pool;
    // The descriptor's granule, which follows from the addressable size, stands in for the real
    // one.
    if (llvm < llvm_since::true_lds_granule && unit.target->architecture->max_lds == 65536)
      unit_.lds_granule = 512;
    if (llvm < llvm_since::lds_rounding) unit_.lds_granule = 1;
    if (dynamic_vgprs_) {
      unit_.vgprs.granule = dynamic_vgpr_block;
      unit_.max_vgprs = 8 * dynamic_vgpr_block;
    }
  }

  /// The unit as this compiler believes it to be.
  [[nodiscard]] constexpr const Unit& unit() const { return unit_; }

  [[nodiscard]] constexpr int waves_by_vgprs(int total_vgprs) const {
    return in_slots(unit_.vgprs.size / round_up(std::max(total_vgprs, 1), unit_.vgprs.granule));
  }

  [[nodiscard]] constexpr int waves_by_sgprs(int sgprs) const {
    if (unit_.sgprs.size == 0) return unit_.wave_slots;
    if (llvm_ < llvm_since::sgpr_formula)
      return in_slots(sgpr_table_waves(unit_.target->generation, sgprs));
    const int taken = round_up(std::max(sgprs, 1), unit_.sgprs.granule) + unit_.trap_sgprs;
    return in_slots(unit_.sgprs.size / taken);
  }

  /// LLVM estimates this from the two ends of the size range. A search over all sizes would give
  /// the true extremes, and so other numbers than LLVM's.
  [[nodiscard]] constexpr Range waves_by_workgroup(ByteCount lds_bytes, Range size) const {
    const ByteCount lds = round_up(lds_bytes, unit_.lds_granule);
    if (lds > unit_.lds_pool) return {1, 1};
    const int small = unit_.waves_in(llvm_ < llvm_since::size_range ? size.max : size.min);
    const int large = unit_.waves_in(size.max);
    const int small_groups = workgroups(lds, small);
    const int large_groups = workgroups(lds, large);

    int least = small * small_groups;
    int most = large * large_groups;
    if (most < least) {
      // Large workgroups leave slots idle: shrink them, and grow the small ones, while their
      // numbers stay the same.
      std::swap(least, most);
      const int slots = unit_.wave_slots * unit_.simds;
      const int smallest_at_that_count = ceil_div(slots, large_groups + 1);
      least -= large_groups * std::clamp(large - smallest_at_that_count, 0, large - small);
      most += small_groups * std::min((slots - most) / small_groups, large - small);
    }
    const int top = in_slots(ceil_div(most, unit_.simds));
    return {llvm_ < llvm_since::size_range ? top : in_slots(least / unit_.simds), top};
  }

  /// The most VGPRs that the register allocator takes when it must leave room for `waves`.
  [[nodiscard]] constexpr int max_vgprs(int waves) const {
    if (dynamic_vgprs_ && llvm_ >= llvm_since::unpadded_dynamic_vgprs) return unit_.max_vgprs;
    return std::min(vgpr_share(waves), unit_.max_vgprs);
  }

  [[nodiscard]] constexpr int max_sgprs(int waves) const {
    if (unit_.sgprs.size == 0) return unit_.sgprs.addressable;
    return std::min(sgpr_share(waves), unit_.sgprs.addressable);
  }

  /// The fewest VGPRs that keep out more than `waves`: what LLVM pads a kernel to.
  [[nodiscard]] constexpr int min_vgprs(int waves) const {
    if (dynamic_vgprs_ && llvm_ >= llvm_since::unpadded_dynamic_vgprs) return 0;
    if (vgpr_share(waves) == vgpr_share(unit_.wave_slots)) return 0;
    waves = std::max(waves, waves_by_vgprs(unit_.max_vgprs));
    if (waves >= unit_.wave_slots || vgpr_share(waves) == vgpr_share(unit_.wave_slots)) return 0;
    const int level_above =
        std::min(vgpr_share(waves) - unit_.vgprs.granule, vgpr_share(waves + 1));
    return std::min(level_above + 1, unit_.max_vgprs);
  }

  [[nodiscard]] constexpr int min_sgprs(int waves) const {
    if (unit_.sgprs.size == 0 || waves >= unit_.wave_slots) return 0;
    return std::min(sgpr_share(waves + 1) + 1, unit_.sgprs.addressable);
  }

  /// The waves that the compiler plans for. It drops a request that it finds impossible.
  [[nodiscard]] constexpr Range planned_waves(const CompilerInput& input) const {
    const int top = llvm_ < llvm_since::workgroup_padding
                        ? unit_.wave_slots
                        : waves_by_workgroup(input.lds_bytes, input.workgroup_size).max;
    const int bottom = std::min(busiest_simd(unit_, 1, input.workgroup_size.max), top);
    if (!input.waves_per_eu) return {bottom, top};
    const int min = input.waves_per_eu->min;
    const int max = input.waves_per_eu->max != 0 ? input.waves_per_eu->max : unit_.wave_slots;
    if (min < bottom || min > std::min(top, max) || max > unit_.wave_slots) return {bottom, top};
    return {min, std::min(max, top)};
  }

  /// `; Occupancy:` and the low end of its range, from counts that are already padded.
  [[nodiscard]] constexpr Range waves(int total_vgprs, int sgprs, ByteCount lds_bytes,
                                      Range workgroup_size) const {
    const Range by_workgroup = waves_by_workgroup(lds_bytes, workgroup_size);
    const int top =
        std::min({by_workgroup.max, waves_by_vgprs(total_vgprs), waves_by_sgprs(sgprs)});
    return {std::min(by_workgroup.min, top), top};
  }

  /// Everything that the compiler derives from a kernel's counts.
  [[nodiscard]] constexpr CompilerAnswer answer(const CompilerInput& input) const {
    const int cap = planned_waves(input).max;
    const int vgprs = std::max({unit_.total_vgprs(input.vgprs, input.agprs), 1, min_vgprs(cap)});
    const int sgprs =
        unit_.sgprs.fixed != 0 ? unit_.sgprs.fixed : std::max({input.sgprs, 1, min_sgprs(cap)});
    const Range range = waves(vgprs, sgprs, input.lds_bytes, input.workgroup_size);
    const bool encodes_sgprs = unit_.sgprs.size != 0 || llvm_ < llvm_since::no_rdna_sgpr_blocks;
    return {.llvm = llvm_,
            .waves = range.max,
            .min_waves = range.min,
            .vgpr_blocks = ceil_div(vgprs, unit_.vgprs.encoding_granule) - 1,
            .sgpr_blocks = encodes_sgprs ? ceil_div(sgprs, sgpr_encoding_granule) - 1 : 0,
            .accum_offset = unit_.agprs == AgprFile::unified
                                ? std::optional(round_up(std::max(input.vgprs, 1), 4))
                                : std::nullopt,
            .padded_vgprs = vgprs,
            .padded_sgprs = sgprs};
  }

 private:
  [[nodiscard]] constexpr int in_slots(int waves) const {
    return std::clamp(waves, 1, unit_.wave_slots);
  }

  [[nodiscard]] constexpr int vgpr_share(int waves) const {
    return round_down(unit_.vgprs.size / waves, unit_.vgprs.granule);
  }

  [[nodiscard]] constexpr int sgpr_share(int waves) const {
    return round_down(std::max(unit_.sgprs.size / waves - unit_.trap_sgprs, 0),
                      unit_.sgprs.granule);
  }

  [[nodiscard]] constexpr int workgroups(ByteCount lds, int waves_each) const {
    const int slots = unit_.wave_slots * unit_.simds;
    const int by_slots =
        waves_each == 1 ? slots : std::clamp(slots / waves_each, 1, unit_.barriers);
    return std::min(static_cast<int>(unit_.lds_pool / std::max<ByteCount>(lds, 1)), by_slots);
  }

  Unit unit_;
  Llvm llvm_;
  bool dynamic_vgprs_;
};

}  // namespace gfxocc
