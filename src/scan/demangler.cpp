#include "scan/demangler.hpp"

#include "support/demangle.hpp"

namespace gfxocc {

void Demangler::demangle(Text& name, Text& demangled) {
  const std::string_view mangled = name.view();
  if (!is_worth_demangling(mangled)) {
    demangled = name;
    return;
  }
  Shard& shard = shards_.at(std::hash<std::string_view>()(mangled) % shards_.size());
  const std::scoped_lock lock(shard.mutex);
  const auto [entry, is_new] = shard.names.try_emplace(mangled);
  if (is_new) entry->second = {name, gfxocc::demangled(mangled)};
  std::tie(name, demangled) = entry->second;
}

}  // namespace gfxocc
