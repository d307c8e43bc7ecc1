// What a kernel would take if it did not spill, and what keeps it from that. The fields are named
// as in the JSON; docs/pressure.md gives the method and how far off it may be.
#pragma once

#include <optional>

#include "gfxocc/pressure.hpp"

namespace gfxocc {

/// The most that is live at once, counting what sits in spill slots.
struct Demand {
  int total_vgprs = 0;
  int sgprs = 0;
};

/// The most vector registers that the compiler could use.
struct RegisterCap {
  enum class Cause : std::uint8_t { workgroup_bound, waves_per_eu, register_file };
  int total_vgprs = 0;
  Cause set_by = Cause::register_file;
  int waves = 1;  ///< Per SIMD, that the compiler leaves room for.
};

constexpr std::string_view name_of(RegisterCap::Cause cause) {
  constexpr std::array<std::string_view, 3> names{"workgroup_bound", "waves_per_eu",
                                                  "register_file"};
  return names.at(static_cast<std::size_t>(cause));
}

/// A kernel's spills of the dearest kind that it has, where they weigh most.
struct WorstSpills {
  SpillKind kind = SpillKind::scratch;
  std::optional<int> loop;  ///< An index into `Loops::all`; absent if none of those has any.
  int instructions = 0;     ///< In a trip of that loop, or else in all.
  std::size_t site = 0;     ///< The one of `SpillCode::spills` that runs most.
  bool in_a_loop = false;   ///< Also in one that is too deep to be listed.
  bool only_in_callees = false;
  bool exceeds_cap = false;  ///< Whether the demand does; calls and alignment cause spills too.
  std::optional<RegisterRole> mostly;  ///< What more than half of the demand is for.
};

struct RegisterDemand {
  std::optional<Demand> most;        ///< Absent for a kernel with too many spill slots to follow.
  std::optional<RegisterCap> cap;    ///< Absent without a declared workgroup bound.
  std::optional<WorstSpills> worst;  ///< Absent without spills, or without `most`.
};

}  // namespace gfxocc
