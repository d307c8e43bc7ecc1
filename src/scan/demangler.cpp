#include "scan/demangler.hpp"

#include <llvm/Demangle/Demangle.h>

namespace gfxocc {
namespace {

// The demangler recurses on the name, so a hostile one could exhaust the stack.
constexpr std::size_t longest_demangled_name = 16384;

}  // namespace

void Demangler::demangle(Text& name, Text& demangled) {
  const std::string_view mangled = name.view();
  if (!mangled.starts_with("_Z") || mangled.size() > longest_demangled_name) {
    demangled = name;
    return;
  }
  Shard& shard = shards_.at(std::hash<std::string_view>()(mangled) % shards_.size());
  const std::scoped_lock lock(shard.mutex);
  const auto [entry, is_new] = shard.names.try_emplace(mangled);
  if (is_new) entry->second = {name, llvm::demangle(mangled)};
  std::tie(name, demangled) = entry->second;
}

}  // namespace gfxocc
