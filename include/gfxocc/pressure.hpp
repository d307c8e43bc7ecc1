// Which registers are live where, and which source lines hold them. The fields are named as in the
// JSON; docs/pressure.md gives the method and its limits.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/hardware.hpp"
#include "gfxocc/text.hpp"

namespace gfxocc {

/// How far to look into a kernel's code. Each depth includes those before it.
enum class PressureDepth : std::uint8_t {
  none,
  spills,  ///< Decodes only the kernels whose counts leave room for a spill.
  peaks,
  instructions,
};

struct PressureOptions {
  PressureDepth depth = PressureDepth::none;
  bool locate_kernels = false;  ///< Fills in `Pressure::definition`, at any depth.
  int curve_points = 0;         ///< The most points that a curve may have.
  bool read_source = false;     ///< Fills in `Pressure::source`.
  /// Where to look for source files: a folder, or `OLD=NEW` to replace the start of a path.
  std::vector<std::string> source_dirs;
};

/// Counts of 32-bit registers.
struct Registers {
  int vgprs = 0;
  int agprs = 0;
  int avgprs = 0;       ///< Not yet bound to either file; only MIR has them.
  int total_vgprs = 0;  ///< What the three kinds take together.
  int sgprs = 0;
};

struct SourceFile {
  std::string name;  ///< As the compiler was given it.
  std::string path;  ///< With the compiler's working folder.
};

struct Location {
  std::shared_ptr<const SourceFile> file;  ///< Null where there is no line table.
  int line = 0;
};

struct Frame {
  std::string function;  ///< Demangled, without parameters.
  Location location;
};

/// Instructions by address, both ends included. In MIR an address is an instruction's number.
struct AddressRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

/// The first instruction at which `total_vgprs` is highest.
struct PeakSite {
  std::uint64_t address = 0;
  int loop_depth = 0;
  Registers live;
  std::vector<Frame> frames;         ///< Innermost first.
  std::vector<Frame> callee_frames;  ///< At a call: where the callee has its own peak.
};

/// The vector registers, live at the peak, that one line wrote (without lines: one basic block).
struct LiveGroup {
  Location location;
  std::optional<AddressRange> written;  ///< Absent for what is set before the first instruction.
  int registers = 0;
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

enum class SpillKind : std::uint8_t { scratch, agpr, lane };

constexpr std::string_view name_of(SpillKind kind) {
  if (kind == SpillKind::scratch) return "scratch";
  return kind == SpillKind::agpr ? "agpr" : "lane";
}

/// The spill instructions of one kind, line and loop depth.
struct Spill {
  SpillKind kind = SpillKind::scratch;
  Location location;
  AddressRange addresses;
  int loop_depth = 0;
  int stores = 0;
  int loads = 0;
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
};

struct SourceText {
  Location location;
  std::string text;
};

struct Pressure {
  Location definition;        ///< Where the kernel itself is.
  std::vector<Spill> spills;  ///< Deepest loop first.

  // From the depth `peaks` on, at which `at` is set.
  std::optional<PeakSite> at;
  Registers peak;            ///< Each count is its own maximum.
  bool approximate = false;  ///< The kernel's notes say why.
  int instruction_count = 0;
  int private_accesses = 0;                       ///< Scratch instructions that are not spills.
  std::vector<LiveGroup> live_from;               ///< Largest first.
  std::vector<LinePressure> lines;                ///< Highest first.
  std::vector<RangePressure> ranges_over_budget;  ///< The highest few, where there are no lines.
  std::optional<PressureGoal> goal;
  std::optional<AllocationCause> allocation;
  std::optional<VirtualPressure> before_allocation;
  std::vector<CurvePoint> curve;
  std::vector<SourceText> source;  ///< Of the lines named here, where the file was found.

  std::vector<InstructionPressure> instructions;

  /// The text of a line; empty if its file was not found.
  [[nodiscard]] std::string_view text_of(const Location& location) const;
};

}  // namespace gfxocc
