#include "scan/config_matcher.hpp"

#include <llvm/ADT/STLExtras.h>

#include <functional>

#include "support/format.hpp"

namespace gfxocc {

ConfigMatcher::ConfigMatcher(const Config& config)
    : entries_(config.entries),
      names_(llvm::to_vector_of<std::string_view>(
          llvm::map_range(entries_, std::mem_fn(&ConfigEntry::match)))) {
  for (const ConfigEntry& entry : entries_)
    devices_.push_back(entry.target.empty() ? std::nullopt
                                            : std::optional(parse_device(entry.target)));
}

std::vector<const ConfigEntry*> ConfigMatcher::entries_for(const Kernel& kernel) const {
  std::vector<const ConfigEntry*> entries;
  if (entries_.empty()) return entries;
  for (const int at : names_.naming(kernel))
    if (const std::optional<Device>& device = devices_[at];
        !device || (kernel.compiled_for != nullptr &&
                    device->runs(*kernel.compiled_for, kernel.target_features.view())))
      entries.push_back(&entries_[at]);
  return entries;
}

std::vector<const ConfigEntry*> ConfigMatcher::entries_in_doubt(const Kernel& kernel) const {
  std::vector<const ConfigEntry*> entries;
  if (kernel.target) return entries;
  for (const int at : names_.naming(kernel))
    if (devices_[at]) entries.push_back(&entries_[at]);
  return entries;
}

std::string describe_idle_entry(const Report& report) {
  const ConfigEntry& entry = report.idle_entries.front();
  return formatted("{}:{}: the entry for '{}'{}{} matches no kernel", report.config_path,
                   entry.line, entry.match, entry.target.empty() ? "" : " on ", entry.target);
}

}  // namespace gfxocc
