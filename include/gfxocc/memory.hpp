// How a kernel's lanes access LDS and global memory. The fields are named as in the JSON;
// docs/memory.md gives the method and its limits.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gfxocc/banks.hpp"
#include "gfxocc/kernel.hpp"
#include "gfxocc/pressure.hpp"
#include "gfxocc/shape.hpp"

namespace gfxocc {

/// Best first.
enum class Certainty : std::uint8_t { exact, up_to, unknown };

constexpr std::string_view name_of(Certainty certainty) {
  constexpr std::array<std::string_view, 3> names{"exact", "up_to", "unknown"};
  return names.at(static_cast<std::size_t>(certainty));
}

/// Why a cost is not exact. Of several reasons the last in this list is given.
enum class Uncertainty : std::uint8_t {
  // For `up_to`.
  active_lanes,
  runtime_value,
  // For `unknown`.
  undefined,
  divergent,
  loop,
  runtime_arithmetic,
  runtime_stride,
  descriptor,
  instruction,
  call,
  scratch,
  loaded,
  control_flow,
  budget,
  shape,
};

inline constexpr auto uncertainty_names = std::to_array<std::string_view>(
    {"active_lanes", "runtime_value", "undefined", "divergent", "loop", "runtime_arithmetic",
     "runtime_stride", "descriptor", "instruction", "call", "scratch", "loaded", "control_flow",
     "budget", "shape"});

constexpr std::string_view name_of(Uncertainty uncertainty) {
  return uncertainty_names.at(static_cast<std::size_t>(uncertainty));
}

/// A clause such as "the address comes from loaded data".
std::string_view describe(Uncertainty uncertainty);

/// One instruction. Its costs are the greatest over waves and trips; all are 0 if no lane gets
/// here.
struct MemoryInstruction {
  std::uint64_t address = 0;
  std::string text;
  Location location;
  int loop_depth = 0;  ///< In a callee, with that of the call.
  Access kind = Access::read;
  std::optional<int> width;
  Certainty certainty = Certainty::unknown;
  std::optional<Uncertainty> reason;
  std::optional<std::uint64_t> reason_address;  ///< The instruction at which the address was lost.
  std::optional<std::int32_t> stride;           ///< Bytes from lane to lane, where that is regular.
  double runs = 1;                              ///< See `LoopFacts::runs`.
};

/// The wave and trip that cost most.
struct WorstWave {
  LaneAddresses lanes;  ///< With the instruction's first offset.
  BankRule rule;
};

struct LdsAccess : MemoryInstruction {
  std::optional<BankCost> cost;  ///< Absent if it is unknown, or the target has no rule.
  std::optional<int> min_cycles;
  std::optional<Evidence> evidence;
  std::optional<int> disputed_ways;        ///< Under `disputed_bank_rule`.
  bool assumes_alignment = false;          ///< Of a term that is known only at run time.
  std::shared_ptr<const WorstWave> worst;  ///< Of a conflict, with `MemoryDepth::lanes`.

  /// Whether only one of two published rules finds a conflict.
  [[nodiscard]] bool is_disputed() const {
    return cost && disputed_ways && (cost->ways > 1) != (*disputed_ways > 1);
  }
  /// What no published rule puts lower. The cost must be known.
  [[nodiscard]] int agreed_ways() const {
    return std::min(cost->ways, disputed_ways.value_or(cost->ways));
  }
};

inline constexpr int segment_bytes = 64;

struct GlobalAccess : MemoryInstruction {
  std::optional<int> segments;
  std::optional<int> ideal_segments;
};

/// Of the LDS accesses.
struct Coverage {
  int exact = 0;
  int up_to = 0;
  int unknown = 0;
  int not_analysed = 0;
};

/// A change to the layout of one array, which lowered the cycles of its accesses when it was tried
/// on their addresses. Machine code has no arrays, so their bounds and rows are estimates.
struct Cure {
  enum class Kind : std::uint8_t { padding, swizzle };

  Kind kind = Kind::padding;
  std::uint64_t address = 0;  ///< Of the array's worst access.
  Location location;
  ByteCount array_start = 0;
  ByteCount array_bytes = 0;
  int row_bytes = 0;
  int pad_bytes = 0;     ///< For each row.
  int swizzle_rows = 0;  ///< The n of `column ^ (row % n)`.
  int column_bytes = 0;  ///< The widest access.
  int accesses = 0;
  int cycles_before = 0;  ///< Summed over those accesses, once each.
  int cycles_after = 0;
  int ideal_cycles = 0;
  ByteCount added_bytes = 0;
  std::optional<double> waves_per_simd;  ///< Afterwards; 0 if it could not launch.
};

constexpr std::string_view name_of(Cure::Kind kind) {
  return kind == Cure::Kind::padding ? "padding" : "swizzle";
}

/// What to change, as a clause: "pad each row of the array, now 256 bytes, by 4".
std::string describe_change(const Cure& cure);

struct Memory {
  std::optional<Shape> shape;  ///< Absent if the code needs one and none is given.
  SizeSource shape_from = SizeSource::assumed;
  std::optional<ByteCount> lds_extent;  ///< One past the highest byte that is surely accessed.
  Coverage coverage;
  int unknown_calls = 0;       ///< Their accesses are in no list.
  std::vector<LdsAccess> lds;  ///< In address order.
  std::vector<GlobalAccess> global;
  std::vector<Cure> cures;  ///< The array with the worst access first.

  /// The access with the most ways, and of those the deepest; null if none has a cost.
  [[nodiscard]] const LdsAccess* worst_lds() const;
};

Coverage coverage_of(std::span<const Kernel> kernels);

/// At most `count`: by ways, and then by how many accesses are unknown.
std::vector<Kernel> most_conflicted(std::span<const Kernel> kernels, std::size_t count);

}  // namespace gfxocc
