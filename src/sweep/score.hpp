// When one result of a sweep is better than another, and why.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/spill_weight.hpp"

namespace gfxocc {

/// Of one kernel, or of all the kernels of a variant.
struct Score {
  double work_items = 0;
  SpillWeight spills;
  std::vector<const Kernel*> kernels;

  /// Whether waves and spills are the same.
  [[nodiscard]] bool ties(const Score& other) const {
    return work_items == other.work_items && spills == other.spills;
  }

  /// Whether a wave has the same job in both. If not, their waves say nothing of each other.
  [[nodiscard]] bool does_same_work(const Score& other) const;

  /// Why it is the better one, as a phrase; empty if it is not.
  [[nodiscard]] std::string_view advantage_over(const Score& other) const;
};

/// Absent for a kernel that cannot launch or has unknown counts.
std::optional<Score> score_of(const Kernel& kernel);

/// Where one score stands among its rivals.
struct Placing {
  std::optional<std::string> why_best;
  /// Those that nothing beats come first. Then it is fewer faults and lighter spills, and last,
  /// if all do the same work, more waves.
  std::tuple<bool, bool, std::size_t, SpillWeight, double> order;
};

/// `score` is one of `all`.
Placing placing_of(const Score& score, std::span<const Score* const> all);

}  // namespace gfxocc
