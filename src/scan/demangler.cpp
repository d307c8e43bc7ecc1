#include "scan/demangler.hpp"

#include <llvm/Support/xxhash.h>

#include "support/demangle.hpp"

namespace gfxocc {

void Demangler::demangle(Text& name, Text& demangled) {
  const std::string_view mangled = name.view();
  if (!is_worth_demangling(mangled)) {
    demangled = name;
    return;
  }
  const std::uint64_t hash = llvm::xxh3_64bits(llvm::StringRef(mangled));
  Shard& shard = shards_.at((hash >> 32) % shards_.size());
  const std::scoped_lock lock(shard.mutex);
  if (shard.names.size() >= most_names_per_shard) shard.names.clear();
  const auto [entry, is_new] = shard.names.try_emplace({mangled, static_cast<std::uint32_t>(hash)});
  if (is_new) entry->second = {name, gfxocc::demangled(mangled)};
  std::tie(name, demangled) = entry->second;
}

}  // namespace gfxocc
