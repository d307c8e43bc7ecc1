// What an input or an option may claim. Both lie far beyond any hardware, so that "too many" is an
// answer, and far enough from overflow for the model's sums and products.
#pragma once

#include <cstdint>
#include <optional>

namespace gfxocc {

inline constexpr int largest_count = 1 << 28;
inline constexpr int largest_workgroup_size = 1 << 20;

/// Absent unless the value is from 0 to `largest_count`.
constexpr std::optional<int> as_count(std::optional<std::int64_t> value) {
  if (!value || *value < 0 || *value > largest_count) return std::nullopt;
  return static_cast<int>(*value);
}

}  // namespace gfxocc
