#pragma once

#include <llvm/ADT/CachedHashString.h>
#include <llvm/Support/xxhash.h>

namespace gfxocc {

/// A key for DenseMap. Mangled names are long, and this hash is quicker on them than LLVM's
/// default.
inline llvm::CachedHashStringRef hashed(llvm::StringRef text) {
  return {text, static_cast<std::uint32_t>(llvm::xxh3_64bits(text))};
}

}  // namespace gfxocc
