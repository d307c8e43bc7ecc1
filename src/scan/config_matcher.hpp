#pragma once

#include <optional>
#include <vector>

#include "gfxocc/config.hpp"
#include "gfxocc/kernel.hpp"
#include "support/regex.hpp"

namespace gfxocc {

/// Finds the entries of a configuration that apply to a kernel.
class ConfigMatcher {
 public:
  /// Throws UsageError for a bad expression or target.
  explicit ConfigMatcher(const Config& config);

  /// In the file's order.
  [[nodiscard]] std::vector<const ConfigEntry*> entries_for(const Kernel& kernel) const;

 private:
  struct Pattern {
    const ConfigEntry* entry;
    Regex name;
    std::optional<Device> device;
  };
  std::vector<Pattern> patterns_;
};

}  // namespace gfxocc
