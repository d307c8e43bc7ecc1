#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/xxhash.h>

#include <array>
#include <mutex>
#include <span>

namespace gfxocc {

/// The results of one dear function, each under a 128-bit hash of all that it depends on. A library
/// has many kernels that are the same in that. Safe to use from several threads.
template <class Result>
class Memo {
 public:
  /// It starts afresh when it is full.
  explicit Memo(std::size_t capacity) : capacity_(capacity) {}

  /// The result of `work_out()`, which reads nothing but `items` and `more`.
  template <class Item, class... More>
  Result look_up(const auto& work_out, std::span<const Item> items, const More&... more) {
    Key key = hash_of(items);
    for (const Key& part : {hash_of(std::span(&more, 1))...})
      key = hash_of<std::uint64_t>(std::array{key.first, key.second, part.first, part.second});
    {
      const std::scoped_lock lock(mutex_);
      if (const auto known = results_.find(key); known != results_.end()) return known->second;
    }
    const Result result = work_out();
    const std::scoped_lock lock(mutex_);
    if (results_.size() >= capacity_) results_.clear();
    return results_[key] = result;
  }

 private:
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  template <class Value>
  static Key hash_of(std::span<const Value> values) {
    static_assert(std::has_unique_object_representations_v<Value>);
    const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(
        {reinterpret_cast<const std::uint8_t*>(values.data()), values.size_bytes()});
    return {hash.low64, hash.high64};
  }

  std::size_t capacity_;
  std::mutex mutex_;
  llvm::DenseMap<Key, Result> results_;
};

}  // namespace gfxocc
