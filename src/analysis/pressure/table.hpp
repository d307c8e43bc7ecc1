// A kernel's live registers, point by point. Machine code and MIR both end here, and all that is
// reported of pressure is worked out from this alone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "debug/program_point.hpp"
#include "gfxocc/pressure.hpp"

namespace gfxocc::machine {

struct LastUse {
  ProgramPoint point;
  int lateness = 0;  ///< Greater outside the peak's loops, and in its callers; then the address.
};

/// Vector registers that are live at the peak, and the instruction that wrote them.
struct ReachingDefinition {
  Position position;
  std::optional<std::uint64_t> address;  ///< Absent for what is set before the first instruction.
  std::uint64_t block = 0;               ///< Any number that tells basic blocks apart.
  int registers = 0;
  std::optional<RegisterRole> role{};
  std::optional<LastUse> last_use{};
};

struct PressureTable {
  std::span<const ProgramPoint> points;
  std::vector<Registers> live;                            ///< By point.
  std::vector<std::pair<std::size_t, SpillKind>> spills;  ///< The points that are spills.

  // At the first point where `total_vgprs` is highest.
  std::vector<Scope> scopes;
  std::vector<Scope> callee_scopes;
  std::vector<ReachingDefinition> definitions;

  // By point, at the depth `instructions`.
  std::vector<std::string> texts;
  std::vector<std::string> live_sets;
};

inline void raise_to(Registers& most, const Registers& live) {
  for (const auto count : {&Registers::vgprs, &Registers::agprs, &Registers::avgprs,
                           &Registers::total_vgprs, &Registers::sgprs})
    most.*count = std::max(most.*count, live.*count);
}

}  // namespace gfxocc::machine
