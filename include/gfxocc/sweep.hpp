// What another wave costs: compiles variants of a kernel and ranks them.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "gfxocc/scan.hpp"

namespace gfxocc {

struct Axis {
  std::string name;
  std::vector<std::string> values;
};

/// A setting that did nothing to a kernel.
struct IdleSetting {
  std::string setting;  ///< Its name.
  std::string reason;
  bool at_any_value = false;
};

/// How a kernel of one variant compares with that kernel, for that target, in the others.
struct Standing {
  std::size_t group = 0;  ///< Equal for those that are compared.
  int rank = 0;           ///< From 1. Equal results share one; 0 for a real build.
  /// Nothing in its group beats it, nor does other work and stays unbeaten; and it is the first
  /// with its result.
  bool best = false;
  std::optional<std::string> same_as{};  ///< The label of the first, if that is another.
  std::vector<IdleSetting> no_effect{};
  std::optional<std::string> why_best{};
};

enum class VariantKind : std::uint8_t {
  tried,
  unchanged,  ///< Without the forced waves and bound.
  real,       ///< What the user's compiler made of the IR. It is shown, and not ranked.
};

struct Variant {
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<Kernel> kernels;
  std::optional<std::string> error;
  /// As `Standing::best`, for all its kernels together.
  bool best = false;
  std::optional<double> waves;        ///< Per SIMD, of its kernel with the fewest.
  std::optional<int> spills;          ///< Of all its kernels.
  std::optional<int> loop_spills{};   ///< Their spill instructions that go to scratch in a loop.
  std::vector<Standing> standings{};  ///< By kernel.
  VariantKind kind = VariantKind::tried;
  bool is_estimate = false;  ///< The built-in LLVM compiled it, not the user's compiler.

  /// `TM=4 BK=16`
  [[nodiscard]] std::string label() const;
};

/// Every combination of the axes, the bounds and the waves.
struct SweepPlan {
  /// Run without a shell. In its words `{NAME}` stands for an axis and `{out}` for what to write.
  std::vector<std::string> command{};
  std::vector<Axis> axes{};
  std::string ir_path{};      ///< In place of a command, for the built-in LLVM. Only with `waves`.
  std::vector<int> waves{};   ///< Minima of `amdgpu-waves-per-eu`.
  std::vector<int> bounds{};  ///< Maxima of `amdgpu-flat-work-group-size`.
  /// In place of a command: an entry of Triton's cache, and the Python whose Triton built it. The
  /// axes are then Triton's options, and `waves` are values of `waves_per_eu`.
  std::string triton_entry{};
  std::string triton_python{};
};

/// The variants that were tried, the best first; then those to compare with. Throws UsageError.
std::vector<Variant> sweep(const SweepPlan& plan, const ScanOptions& options);

}  // namespace gfxocc
