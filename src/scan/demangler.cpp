#include "scan/demangler.hpp"

#include "support/demangle.hpp"
#include "support/hashed.hpp"

namespace gfxocc {

void Demangler::demangle(Text& name, Text& demangled) {
  const std::string_view mangled = name.view();
  if (!is_worth_demangling(mangled)) {
    demangled = name;
    return;
  }
  const llvm::CachedHashStringRef key = hashed(mangled);
  Shard& shard = shards_.at((key.hash() >> 24) % shards_.size());
  const std::scoped_lock lock(shard.mutex);
  if (shard.names.size() >= most_names_per_shard) shard.names.clear();
  const auto [entry, is_new] = shard.names.try_emplace(key);
  if (is_new) entry->second = {name, gfxocc::demangled(mangled)};
  std::tie(name, demangled) = entry->second;
}

}  // namespace gfxocc
