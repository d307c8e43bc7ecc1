// The hardware's answer: how many whole workgroups are resident on a unit.
//
// Each resource alone allows some number of workgroups, and the smallest wins. A workgroup's waves
// may go to any SIMD of its unit, so registers form one pool: with 176 VGPRs a gfx942 SIMD holds
// 2 waves and the CU 8, which is one workgroup of 6 waves, or 1.5 waves per SIMD.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <tuple>

#include "gfxocc/enum_set.hpp"
#include "gfxocc/unit.hpp"

namespace gfxocc {

enum class Limiter : std::uint8_t {
  vgprs,
  sgprs,
  lds,
  wave_slots,
  barriers,
  padding,
  workgroup_size,
  scratch  ///< Only by being more than a wave can have.
};

inline constexpr std::array all_limiters{
    Limiter::vgprs,          Limiter::sgprs,    Limiter::lds,
    Limiter::wave_slots,     Limiter::barriers, Limiter::padding,
    Limiter::workgroup_size, Limiter::scratch};

/// The limiter's name in JSON.
constexpr std::string_view name_of(Limiter limiter) {
  constexpr std::array<std::string_view, all_limiters.size()> names{
      "vgprs", "sgprs", "lds", "wave_slots", "barriers", "padding", "workgroup_size", "scratch"};
  return names.at(static_cast<std::size_t>(limiter));
}

using Limiters = EnumSet<Limiter>;

/// What a kernel asks of a unit.
struct Usage {
  int vgprs = 0;  ///< Architectural VGPRs.
  int agprs = 0;
  int sgprs = 0;            ///< With VCC, flat scratch and XNACK; without the trap handler's.
  ByteCount lds_bytes = 0;  ///< Static plus dynamic.
  int workgroup_size = 256;
  int total_vgprs = 0;   ///< Set it where the total does not follow from `vgprs` and `agprs`.
  int padded_vgprs = 0;  ///< What the descriptor asks for, if that is more than the total.
  int padded_sgprs = 0;
  ByteCount scratch_bytes = 0;  ///< For each lane.
};

struct Level {
  int workgroups = 0;
  double waves_per_simd = 0;  ///< The average over the unit's SIMDs.
};

/// The largest values that reach a level. Only those that must fall are set; all are needed.
struct Needs {
  std::optional<int> total_vgprs;
  std::optional<int> vgprs;  ///< Only to launch at all, like `agprs` and `workgroup_size`.
  std::optional<int> agprs;
  std::optional<int> sgprs;
  std::optional<int> lds_bytes;
  std::optional<int> workgroup_size;
  bool no_padding = false;
};

struct NextLevel : Level {
  Needs needs;
};

/// The most of each resource with which some number of workgroups fit.
struct Budget {
  int total_vgprs = 0;
  std::optional<int> sgprs;  ///< Absent where SGPRs never limit.
  int lds_bytes = 0;
};

/// What the hardware takes, after padding and granules, without the trap handler's SGPRs.
struct Allocation {
  int vgprs = 0;
  std::optional<int> sgprs;  ///< Absent where every wave slot has its own.
  ByteCount lds_bytes = 0;
};

struct Occupancy : Level {
  Allocation allocated;
  Limiters limited_by;
  std::optional<NextLevel> next;
  std::optional<Budget> keeps;

  [[nodiscard]] constexpr bool launchable() const { return workgroups > 0; }
};

inline constexpr int unlimited = std::numeric_limits<int>::max();

/// The workgroups that each resource would allow if it were the only one.
struct Limits {
  int vgprs = unlimited;
  int sgprs = unlimited;
  int lds = unlimited;
  int wave_slots = unlimited;
  int barriers = unlimited;
  int workgroup_size = unlimited;
  int scratch = unlimited;

  [[nodiscard]] constexpr int workgroups() const {
    return std::min({vgprs, sgprs, lds, wave_slots, barriers, workgroup_size, scratch});
  }
};

constexpr int total_vgprs(const Unit& unit, const Usage& usage) {
  return usage.total_vgprs != 0 ? usage.total_vgprs : unit.total_vgprs(usage.vgprs, usage.agprs);
}

constexpr Usage without_padding(Usage usage) {
  usage.padded_vgprs = usage.padded_sgprs = 0;
  return usage;
}

constexpr Allocation allocate(const Unit& unit, const Usage& usage) {
  Allocation allocation;
  allocation.vgprs =
      round_up(std::max({total_vgprs(unit, usage), usage.padded_vgprs, 1}), unit.vgprs.granule);
  if (unit.sgprs.size != 0)
    allocation.sgprs = round_up(std::max({usage.sgprs, usage.padded_sgprs, unit.sgprs.fixed, 1}),
                                unit.sgprs.granule);
  allocation.lds_bytes = round_up(usage.lds_bytes, unit.lds_granule);
  return allocation;
}

constexpr bool exceeds_one_kind(const Unit& unit, int count) {
  return unit.agprs == AgprFile::unified && count > max_registers_per_kind;
}

constexpr Limits limits(const Unit& unit, const Usage& usage) {
  const Allocation allocated = allocate(unit, usage);
  const int waves = unit.waves_in(usage.workgroup_size);
  const auto pooled = [&](int waves_per_simd) { return waves_per_simd * unit.simds / waves; };

  Limits allowed;
  allowed.wave_slots = pooled(unit.wave_slots);
  allowed.vgprs = pooled(unit.vgprs.size / allocated.vgprs);
  if (allocated.sgprs)
    allowed.sgprs = pooled(unit.sgprs.size / (*allocated.sgprs + unit.trap_sgprs));
  if (usage.lds_bytes > 0) allowed.lds = static_cast<int>(unit.lds_pool / allocated.lds_bytes);
  if (waves > 1) allowed.barriers = unit.barriers;

  if (std::max(total_vgprs(unit, usage), usage.padded_vgprs) > unit.max_vgprs ||
      exceeds_one_kind(unit, usage.vgprs) || exceeds_one_kind(unit, usage.agprs))
    allowed.vgprs = 0;
  if (usage.sgprs > unit.sgprs.max) allowed.sgprs = 0;
  if (usage.lds_bytes > unit.max_lds) allowed.lds = 0;
  if (usage.workgroup_size > max_workgroup_size) allowed.workgroup_size = 0;
  if (usage.scratch_bytes > unit.max_scratch) allowed.scratch = 0;
  return allowed;
}

constexpr Level level_of(const Unit& unit, int workgroups, int workgroup_size) {
  return {workgroups, static_cast<double>(workgroups * unit.waves_in(workgroup_size)) / unit.simds};
}

constexpr Level level(const Unit& unit, const Usage& usage) {
  return level_of(unit, limits(unit, usage).workgroups(), usage.workgroup_size);
}

/// The waves that the fullest SIMD holds when `workgroups` are resident.
constexpr int busiest_simd(const Unit& unit, int workgroups, int workgroup_size) {
  return ceil_div(workgroups * unit.waves_in(workgroup_size), unit.simds);
}

/// The inverse of `limits`, for one or more workgroups.
constexpr Budget budget(const Unit& unit, int workgroups, int workgroup_size) {
  const int waves = busiest_simd(unit, workgroups, workgroup_size);
  Budget most;
  most.total_vgprs =
      std::min(round_down(unit.vgprs.size / waves, unit.vgprs.granule), unit.max_vgprs);
  if (unit.sgprs.size != 0)
    most.sgprs = std::min(round_down(unit.sgprs.size / waves - unit.trap_sgprs, unit.sgprs.granule),
                          unit.sgprs.max);
  most.lds_bytes = std::min(round_down(unit.lds_pool / workgroups, unit.lds_granule), unit.max_lds);
  return most;
}

/// The kernel after a recompile that meets `needs`.
constexpr Usage meeting(const Unit& unit, const Usage& usage, const Needs& needs) {
  Usage met = without_padding(usage);
  if (needs.vgprs || needs.agprs || needs.total_vgprs) {
    met.vgprs = std::min(usage.vgprs, max_registers_per_kind);
    met.agprs = std::min(usage.agprs, max_registers_per_kind);
    met.total_vgprs = needs.total_vgprs.value_or(unit.total_vgprs(met.vgprs, met.agprs));
  }
  met.sgprs = needs.sgprs.value_or(usage.sgprs);
  if (needs.lds_bytes) met.lds_bytes = *needs.lds_bytes;
  met.workgroup_size = needs.workgroup_size.value_or(usage.workgroup_size);
  return met;
}

/// What must fall for `workgroups` to fit; absent if no register count or LDS size can make them.
constexpr std::optional<NextLevel> way_to(const Unit& unit, const Usage& usage, int workgroups) {
  Needs needs;
  if (usage.workgroup_size > max_workgroup_size) needs.workgroup_size = max_workgroup_size;
  if (exceeds_one_kind(unit, usage.vgprs)) needs.vgprs = max_registers_per_kind;
  if (exceeds_one_kind(unit, usage.agprs)) needs.agprs = max_registers_per_kind;

  const Usage legal = meeting(unit, usage, needs);
  const Budget most = budget(unit, workgroups, legal.workgroup_size);
  const int most_sgprs = most.sgprs.value_or(unit.sgprs.max);
  if (total_vgprs(unit, legal) > most.total_vgprs) needs.total_vgprs = most.total_vgprs;
  if (legal.sgprs > most_sgprs) needs.sgprs = most_sgprs;
  if (legal.lds_bytes > most.lds_bytes) needs.lds_bytes = most.lds_bytes;

  const Level reached = level(unit, meeting(unit, usage, needs));
  if (reached.workgroups < workgroups) return std::nullopt;
  return NextLevel{reached, needs};
}

/// Every resource that alone allows no more than is resident. Slots and barriers hide the rest,
/// since no change to the kernel's resources gets past them.
constexpr Limiters binding(const Limits& allowed) {
  const int resident = allowed.workgroups();
  if (resident > 0 && allowed.wave_slots == resident) return {Limiter::wave_slots};
  if (allowed.barriers == resident) return {Limiter::barriers};
  Limiters limiters;
  if (allowed.vgprs == resident) limiters.add(Limiter::vgprs);
  if (allowed.sgprs == resident) limiters.add(Limiter::sgprs);
  if (allowed.lds == resident) limiters.add(Limiter::lds);
  if (allowed.scratch == resident) limiters.add(Limiter::scratch);
  return limiters;
}

/// Residency follows what is allocated. Limiters and advice follow what is used, so that the
/// compiler's padding is never taken for register pressure.
constexpr Occupancy occupancy(const Unit& unit, const Usage& usage) {
  Occupancy result{level(unit, usage), allocate(unit, usage), {}, std::nullopt, std::nullopt};
  if (result.launchable()) result.keeps = budget(unit, result.workgroups, usage.workgroup_size);

  Usage used = without_padding(usage);
  used.workgroup_size = std::min(usage.workgroup_size, max_workgroup_size);
  const Limits allowed = limits(unit, used);
  if (usage.workgroup_size > max_workgroup_size) {
    if (allowed.workgroups() == 0) result.limited_by = binding(allowed);
    result.limited_by.add(Limiter::workgroup_size);
    result.next = way_to(unit, usage, 1);
  } else if (allowed.workgroups() > result.workgroups) {
    result.limited_by = {Limiter::padding};
    result.next = NextLevel{level_of(unit, allowed.workgroups(), used.workgroup_size), {}};
    result.next->needs.no_padding = true;
  } else {
    result.limited_by = binding(allowed);
    if (std::min(allowed.wave_slots, allowed.barriers) > result.workgroups)
      result.next = way_to(unit, used, result.workgroups + 1);
  }
  return result;
}

/// The largest size up to that of `usage` with which a workgroup fits, if any does.
constexpr std::optional<int> largest_launchable_size(const Unit& unit, Usage usage) {
  while (usage.workgroup_size > 0 && limits(unit, usage).workgroups() == 0)
    usage.workgroup_size =
        round_down(std::min(usage.workgroup_size - 1, max_workgroup_size), unit.wave_size);
  return usage.workgroup_size > 0 ? std::optional(usage.workgroup_size) : std::nullopt;
}

struct ResizedLevel : Level {
  int workgroup_size = 0;
};

/// A workgroup size that puts more waves on the unit with the same resources: a power of two if
/// one is as good as any, and then the nearest to today's size.
constexpr std::optional<ResizedLevel> better_workgroup_size(const Unit& unit, Usage usage) {
  const int today = usage.workgroup_size;
  const double waves_today = level(unit, usage).waves_per_simd;
  if (waves_today == unit.wave_slots) return std::nullopt;
  const auto rank = [today](const ResizedLevel& resized) {
    const int size = resized.workgroup_size;
    const bool is_power_of_two = (size & (size - 1)) == 0;
    return std::tuple(resized.waves_per_simd, is_power_of_two,
                      std::min(size - today, today - size));
  };
  std::optional<ResizedLevel> best;
  for (int size = unit.wave_size; size <= max_workgroup_size; size += unit.wave_size) {
    usage.workgroup_size = size;
    const ResizedLevel resized{level(unit, usage), size};
    if (resized.waves_per_simd > waves_today && (!best || rank(resized) > rank(*best)))
      best = resized;
  }
  return best;
}

}  // namespace gfxocc
