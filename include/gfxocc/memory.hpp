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
#include "gfxocc/config.hpp"
#include "gfxocc/kernel.hpp"
#include "gfxocc/pressure.hpp"
#include "gfxocc/shape.hpp"

namespace gfxocc {

/// What the user has said of a kernel's arguments. A later value overrides an earlier one.
struct ArgumentValues {
  std::vector<ArgumentValue> given;
};

/// Best first. `sampled` is for global memory alone: the cost in one typical launch, of an address
/// that has no formula.
enum class Certainty : std::uint8_t { exact, up_to, sampled, unknown };

constexpr std::string_view name_of(Certainty certainty) {
  constexpr std::array<std::string_view, 4> names{"exact", "up_to", "sampled", "unknown"};
  return names.at(static_cast<std::size_t>(certainty));
}

/// Why a cost is not exact. Of several reasons the last in this list is given.
enum class Uncertainty : std::uint8_t {
  // For `up_to`.
  active_lanes,
  runtime_value,
  // For `sampled` and `unknown`. `runtime_stride` and `shape` are also for `up_to`.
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

/// A stride that is `bytes` times one of the kernel's arguments.
struct StrideBy {
  int argument = 0;           ///< Its position, from 0.
  std::string name;           ///< Empty if the input does not name it.
  std::optional<int> offset;  ///< Of the member, if the argument is a struct.
  std::int32_t bytes = 0;
};

/// What a stride that is set at run time is a product of. Of several, the last in this list is
/// given.
enum class StrideFactors : std::uint8_t { named_arguments, numbered_arguments, other_values };

/// Tells how far apart two accesses of one lane are. If both have the same `base`, then in every
/// lane and on every trip their addresses differ by the difference of their offsets. This holds
/// for addresses that come from loaded data too. Different bases prove nothing.
struct RelativeAddress {
  int base = 0;  ///< A number without meaning, within one `Memory`.
  std::int32_t offset = 0;
  std::optional<std::int32_t> second_offset;  ///< Of `ds_read2` and its kin.
};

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
  std::string stride_formula;         ///< In place of `stride`, if set at run time: "4 × ld + 4".
  std::optional<StrideBy> stride_by;  ///< Where that formula is a multiple of one argument.
  std::optional<RelativeAddress> relative;  ///< Absent if the first wave does not get here.
  StrideFactors stride_factors = StrideFactors::named_arguments;  ///< Of that formula.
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
  /// For each work-item, if this accesses a private array that the compiler has moved to LDS.
  std::optional<int> private_bytes;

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
  std::optional<int> base_argument;  ///< The position of the pointer that it is an offset from.
};

/// Of the LDS accesses.
struct Coverage {
  int exact = 0;
  int up_to = 0;
  int unknown = 0;
  int not_analysed = 0;
};

/// A change to the layout of one array, which lowered the cycles of its accesses when it was tried
/// on their addresses. Without debug information, its bounds and rows are told from those
/// addresses.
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
  std::string array;                     ///< Its name, if the debug information tells.
  int swizzled_rows = 0;                 ///< The n of a swizzle that the array already has.
  /// The figures hold if the accesses that run through the whole array, without regard to its
  /// rows, stay contiguous.
  bool keeps_sweeps = false;
  /// Else they are inferred, and one may span several of the source's that a thread takes together.
  bool rows_are_declared = false;
};

constexpr std::string_view name_of(Cure::Kind kind) {
  return kind == Cure::Kind::padding ? "padding" : "swizzle";
}

/// What to change, as a clause: "pad each row of the array, now 256 bytes, by 4".
std::string describe_change(const Cure& cure);

struct Memory {
  std::optional<Shape> shape;  ///< Absent if the code needs one and none is given.
  SizeSource shape_from = SizeSource::assumed;
  bool shape_is_inferred = false;       ///< From the code. Then `shape_from` is `assumed`.
  std::vector<Shape> plausible_shapes;  ///< Without `shape`: those for which the costs hold.
  int settled_by_formula = 0;           ///< Accesses that need not be traced wave by wave.
  std::optional<ByteCount> lds_extent;  ///< One past the highest byte that is surely accessed.
  Coverage coverage;
  int unknown_calls = 0;  ///< Their accesses are in no list.
  /// In address order. A load straight to LDS is in both lists, and so may a flat access be.
  std::vector<LdsAccess> lds;
  std::vector<GlobalAccess> global;
  std::vector<Cure> cures;  ///< The array with the worst access first.

  /// The access with the most ways, and of those the deepest; null if none has a cost.
  [[nodiscard]] const LdsAccess* worst_lds() const;
};

Coverage coverage_of(std::span<const Kernel> kernels);

/// At most `count`: by ways, and then by how many accesses are unknown.
std::vector<Kernel> most_conflicted(std::span<const Kernel> kernels, std::size_t count);

}  // namespace gfxocc
