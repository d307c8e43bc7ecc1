// gfxocc.toml: launch facts for every command, and budgets for `check`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gfxocc/unit.hpp"

namespace gfxocc {

struct Budgets {
  std::optional<double> min_waves;
  std::optional<ByteCount> max_vgprs;  ///< With the AGPRs, as in `total_vgprs`.
  std::optional<ByteCount> max_sgprs;
  std::optional<ByteCount> max_lds;  ///< Static plus dynamic.
  std::optional<ByteCount> max_scratch;
  std::optional<ByteCount> max_spills;  ///< VGPR plus SGPR spills.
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
  std::string reason;  ///< Makes the entry an allowance, which is printed.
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
