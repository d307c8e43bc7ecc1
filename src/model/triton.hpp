// What an entry of Triton's cache tells about a kernel, beyond its machine code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/banks.hpp"

namespace gfxocc {

/// The options of a launch that shape the code, under Triton's names.
struct TritonOptions {
  int num_warps = 0;
  std::optional<int> num_stages;
  int waves_per_eu = 0;          ///< 0 asks for nothing.
  int matrix_instr_nonkdim = 0;  ///< 0 leaves the choice to Triton.
  int kpack = 1;
};

/// A `tl.dot` of an m × k block and a k × n block.
struct TritonDot {
  double m = 1;
  double n = 1;
  double k = 1;
  int operand_bytes = 1;  ///< Of an element.
  /// Its result is an operand of another, or the other way round, as in attention. Triton then
  /// gives each warp whole rows.
  bool is_chained = false;
};

/// The loads that feed a `tl.dot` in the same loop. Only these are issued ahead by `num_stages`.
struct TritonPipeline {
  std::int64_t bytes = 0;    ///< Of one trip.
  std::int64_t largest = 0;  ///< The bytes of the largest load.
  int line = 0;              ///< Of that load.
  /// From `tl.range(..., num_stages=N)`, which outranks the option.
  std::optional<int> own_stages;
};

/// The kernel as its author wrote it, with every `constexpr` folded in.
struct TritonProgram {
  bool has_fixed_layouts = false;  ///< As in Gluon, where the source says what each warp holds.
  double largest_block = 0;        ///< In elements.
  std::vector<TritonDot> dots;
  std::optional<TritonPipeline> pipeline;  ///< Of the loop that loads most.
  std::vector<int> lock_lines;             ///< Those with a `tl.atomic_cas` that a loop repeats.
};

struct TritonArgument {
  std::string name;
  bool is_pointer = false;
  bool operator==(const TritonArgument&) const = default;
};

/// A load or store that would move more bytes at once if some arguments were multiples of 16.
struct UnalignedAccess {
  Access kind = Access::read;
  int line = 0;  ///< 0 if the IR has no locations.
  int element_bytes = 1;
  int bytes = 1;          ///< That a lane can move at once now.
  int aligned_bytes = 1;  ///< And then.
  std::vector<TritonArgument> needs;
};

/// Only the options are read with the code object. The rest is worked out from the entry's other
/// files when it is asked for, since a scan of a large cache wants none of it.
struct TritonBuild {
  TritonBuild() = default;
  TritonBuild(const TritonBuild&) = delete;
  TritonBuild& operator=(const TritonBuild&) = delete;
  virtual ~TritonBuild() = default;

  TritonOptions options;
  std::string version;  ///< Empty if the entry does not say.

  /// The entry's file with this extension, such as ".ttir"; absent if it is missing or unreadable.
  [[nodiscard]] virtual std::optional<std::string> file(std::string_view extension) const = 0;
  /// Absent if the entry has no IR.
  [[nodiscard]] virtual std::optional<TritonProgram> program() const = 0;
  [[nodiscard]] virtual std::vector<UnalignedAccess> unaligned_accesses() const = 0;
  /// Whether `waves_per_eu` is a maximum as well as a minimum, as it is from Triton 3.6 on.
  [[nodiscard]] virtual bool caps_waves() const = 0;
};

}  // namespace gfxocc
