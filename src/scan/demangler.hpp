#pragma once

#include <llvm/ADT/CachedHashString.h>
#include <llvm/ADT/DenseMap.h>

#include <array>
#include <mutex>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// Demangles each name once and shares the result, since a library has every kernel once for each
/// target. Safe to call from several threads.
class Demangler {
 public:
  /// Sets `demangled`, and may replace `name` with an equal text.
  void demangle(Text& name, Text& demangled);

 private:
  // Namesakes lie close together, so forgetting now and then costs little and bounds the memory.
  static constexpr std::size_t most_names_per_shard = 512;

  struct Shard {
    std::mutex mutex;
    llvm::DenseMap<llvm::CachedHashStringRef, std::pair<Text, Text>> names;
  };
  std::array<Shard, 64> shards_;
};

}  // namespace gfxocc
