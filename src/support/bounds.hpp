// What an input or an option may claim.
#pragma once

#include <cstdint>
#include <optional>

namespace gfxocc {

/// Both lie far beyond any hardware, so that "too many" is an answer, and far enough from overflow
/// for the model's sums and products.
inline constexpr int largest_count = 1 << 28;
inline constexpr int largest_workgroup_size = 1 << 20;

/// Up to here, data may unpack at any ratio: it does so for honest reasons, and costs little.
inline constexpr std::uint64_t harmless_unpacked_size = 64 << 20;

/// Absent unless the value is from 0 to `largest_count`.
constexpr std::optional<int> as_count(std::optional<std::int64_t> value) {
  if (!value || *value < 0 || *value > largest_count) return std::nullopt;
  return static_cast<int>(*value);
}

}  // namespace gfxocc
