#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "gfxocc/scan.hpp"

namespace gfxocc {

/// Adds up how much of a job is done, in hundredths, as any thread finishes a share of it.
class ProgressSum {
 public:
  explicit ProgressSum(const Progress& progress) : progress_(progress) {}

  void add(double share) {
    if (!progress_) return;
    const std::scoped_lock lock(mutex_);
    done_ += share;
    progress_(std::min<std::size_t>(std::lround(done_ * whole), whole), whole);
  }

 private:
  static constexpr std::size_t whole = 100;

  const Progress& progress_;
  std::mutex mutex_;
  double done_ = 0;
};

/// Takes the share of the work in hand that has been done since the last call.
using Advance = llvm::function_ref<void(double)>;

}  // namespace gfxocc
