// gfxocc.toml: launch facts for every command, and budgets for `check`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/enum_set.hpp"
#include "gfxocc/shape.hpp"
#include "gfxocc/unit.hpp"

namespace gfxocc {

struct Budgets {
  std::optional<double> min_waves;
  std::optional<ByteCount> max_vgprs;  ///< With the AGPRs, as in `total_vgprs`.
  std::optional<ByteCount> max_sgprs;
  std::optional<ByteCount> max_lds;  ///< Static plus dynamic.
  std::optional<ByteCount> max_scratch;
  std::optional<ByteCount> max_spills;  ///< VGPR plus SGPR spills.
  std::optional<ByteCount> max_vgpr_spills{};
  /// Spill instructions that go to scratch inside any loop. It needs `search_scratch`.
  std::optional<ByteCount> max_loop_spills{};
  std::optional<ByteCount> max_lds_ways{};  ///< Of the worst bank conflict.
};

/// What a comparison of two builds judges.
enum class Metric : std::uint8_t {
  waves,
  vgpr_spills,
  sgpr_spills,
  scratch,
  dynamic_stack,
  loop_spills,  ///< How deep in loops the spill instructions are.
};

inline constexpr std::array all_metrics{Metric::waves,         Metric::vgpr_spills,
                                        Metric::sgpr_spills,   Metric::scratch,
                                        Metric::dynamic_stack, Metric::loop_spills};

constexpr std::string_view name_of(Metric metric) {
  constexpr std::array<std::string_view, all_metrics.size()> names{
      "waves", "vgpr_spills", "sgpr_spills", "scratch", "dynamic_stack", "loop_spills"};
  return names.at(static_cast<std::size_t>(metric));
}

using Metrics = EnumSet<Metric>;

/// The value that a kernel's argument has at launch.
struct ArgumentValue {
  std::string argument;  ///< Its name, or its position from 0.
  std::int64_t value = 0;
};

/// A `[[kernel]]` table. Every entry that matches applies; a later value overrides an earlier one.
struct ConfigEntry {
  int line = 0;
  std::string match;   ///< A regular expression; empty for every kernel.
  std::string target;  ///< Empty for every target.
  std::optional<int> workgroup_size;
  std::optional<ByteCount> dynamic_lds_bytes;
  Budgets budgets;
  std::optional<bool> allow_regression;
  std::string reason;            ///< Makes the entry an allowance, which is printed.
  Metrics ignored{};             ///< Their changes are shown, but decide no verdict.
  std::optional<Shape> shape{};  ///< Where `workgroup_size` is given as one.
  std::vector<ArgumentValue> arguments{};
  std::vector<std::string> ignored_advice{};    ///< Codes of advice that is not given.
  std::vector<std::string> forbidden_advice{};  ///< Codes of advice that fails `check`, or `all`.
};

struct Config {
  std::string path;  ///< Empty if there is no file.
  std::vector<ConfigEntry> entries;
};

/// Throws UsageError, naming the line, for anything that it does not understand.
Config load_config(const std::string& path);

/// The nearest gfxocc.toml at or above `folder`.
std::optional<std::string> find_config(const std::string& folder);

}  // namespace gfxocc
