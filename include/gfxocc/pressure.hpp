// Which registers are live where, and which source lines hold them. The fields are named as in the
// JSON; docs/pressure.md gives the method and its limits.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/hardware.hpp"
#include "gfxocc/location.hpp"
#include "gfxocc/spills.hpp"
#include "gfxocc/text.hpp"

namespace gfxocc {

/// Counts of 32-bit registers.
struct Registers {
  int vgprs = 0;
  int agprs = 0;
  int avgprs = 0;       ///< Not yet bound to either file; only MIR has them.
  int total_vgprs = 0;  ///< What the three kinds take together.
  int sgprs = 0;
};

struct Frame {
  std::string function;  ///< Demangled, without parameters.
  Location location;
};

/// The first instruction at which `total_vgprs` is highest.
struct PeakSite {
  std::uint64_t address = 0;
  int loop_depth = 0;
  Registers live;
  std::vector<Frame> frames;         ///< Innermost first.
  std::vector<Frame> callee_frames;  ///< At a call: where the callee has its own peak.
};

/// What a live register is for.
enum class RegisterRole : std::uint8_t {
  accumulator,
  loop_invariant,
  constant,
  address,
  loaded,
  other
};

inline constexpr std::array all_roles{RegisterRole::accumulator, RegisterRole::loop_invariant,
                                      RegisterRole::constant,    RegisterRole::address,
                                      RegisterRole::loaded,      RegisterRole::other};

constexpr std::string_view name_of(RegisterRole role) {
  constexpr std::array<std::string_view, all_roles.size()> names{
      "accumulator", "loop_invariant", "constant", "address", "loaded", "other"};
  return names.at(static_cast<std::size_t>(role));
}

/// Registers by role.
struct RoleCounts {
  std::array<int, all_roles.size()> registers{};

  constexpr int& operator[](RegisterRole role) {
    return registers.at(static_cast<std::size_t>(role));
  }
  constexpr int operator[](RegisterRole role) const {
    return registers.at(static_cast<std::size_t>(role));
  }

  [[nodiscard]] constexpr RegisterRole commonest() const {
    return *std::ranges::max_element(all_roles, {},
                                     [&](RegisterRole role) { return (*this)[role]; });
  }
};

/// An instruction, and its line if it has one.
struct Site {
  Location location;
  std::uint64_t address = 0;
};

/// The vector registers, live at the peak, that one line wrote (without lines: one basic block).
struct LiveGroup {
  Location location;
  std::optional<AddressRange> written;  ///< Absent for what is set before the first instruction.
  int registers = 0;
  std::optional<RegisterRole> role{};  ///< That of most of them; absent in MIR.
  std::optional<Site> last_use{};      ///< Of any of them.
};

/// The most that is live at any instruction of a line.
struct LinePressure {
  Location location;
  int total_vgprs = 0;
  int sgprs = 0;
  bool over_budget = false;
};

/// A run of instructions without lines, all above the next level's budget.
struct RangePressure {
  AddressRange addresses;
  int total_vgprs = 0;
  int sgprs = 0;
};

/// The next level, where registers stand in its way.
struct PressureGoal {
  NextLevel next;
  Limiters then_limited_by;
  bool peak_is_over = false;  ///< If not, only idle registers stand in the way.
};

/// Why a kernel is allocated the vector registers that it is.
struct AllocationCause {
  enum class Kind : std::uint8_t {
    pressure,  ///< All are live at once.
    holes,     ///< Alignment and the allocator's choices leave some unused.
    callee,
    unnamed,  ///< The kernel asks for registers that none of its known code names.
  };
  Kind kind = Kind::pressure;
  int idle = 0;  ///< Allocated, and not live at the peak.
  Text callee;
  int own = 0;  ///< With a `callee`: what the kernel's own body takes.
};

constexpr std::string_view name_of(AllocationCause::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"pressure", "holes", "callee", "unnamed"};
  return names.at(static_cast<std::size_t>(kind));
}

/// The highest instruction of one stretch of the code. Small, since every kernel keeps many.
struct CurvePoint {
  std::uint64_t address = 0;
  std::int32_t line = -1;  ///< An index into `Pressure::lines`; -1 if it has none.
  std::uint16_t total_vgprs = 0;
  std::uint16_t agprs = 0;
  std::uint16_t sgprs = 0;
  std::uint8_t loop_depth = 0;
  bool spills = false;  ///< Somewhere in the stretch.
};

struct InstructionPressure {
  std::uint64_t address = 0;
  std::string text;
  Registers live;
  Text live_before;  ///< "v[0:3] v7 s[0:1] vcc_lo"; null in MIR.
  Location location;
  int loop_depth = 0;
  std::optional<SpillKind> spill;
};

/// A point of MIR in the terms of LLVM 22's scheduler, which counts AVGPRs as VGPRs.
struct SchedulerPressure {
  int vgprs = 0;
  int agprs = 0;
  int sgprs = 0;
  int vector_tuple_weight = 0;
  int scalar_tuple_weight = 0;
  int waves_by_vgprs = 0;
  int waves_by_sgprs = 0;  ///< Not capped at the chip's wave slots.
  int waves = 0;
};

struct BlockPressure {
  std::string name;
  SchedulerPressure live_in;
  SchedulerPressure peak;
};

/// What only code before register allocation has.
struct VirtualPressure {
  int vgpr_limit = 0;  ///< AVGPRs beyond this many architectural VGPRs count as AGPRs.
  SchedulerPressure peak;
  std::vector<BlockPressure> blocks;
  /// The chip's wave slots, where `peak.waves_by_sgprs` is more than those.
  std::optional<int> fewer_wave_slots{};
};

/// Whether a kernel calls functions, and whether all of them can be followed.
enum class Calling : std::uint8_t { none, known, unknown };

struct Pressure {
  std::optional<PeakSite> at;  ///< Absent only for a function of MIR that has no instruction.
  Registers peak;              ///< Each count is its own maximum.
  bool approximate = false;    ///< The kernel's notes say why.
  Calling calling = Calling::none;
  int instruction_count = 0;
  RoleCounts roles;                               ///< Of the vector registers at the peak.
  std::vector<LiveGroup> live_from;               ///< Largest first.
  std::vector<LinePressure> lines;                ///< Highest first.
  std::vector<RangePressure> ranges_over_budget;  ///< The highest few, where there are no lines.
  std::optional<PressureGoal> goal;
  std::optional<AllocationCause> allocation;
  std::optional<VirtualPressure> before_allocation;
  std::vector<CurvePoint> curve;
  std::vector<InstructionPressure> instructions;
};

}  // namespace gfxocc
