#pragma once

#include <span>
#include <string>
#include <vector>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

struct Pair {
  const Kernel* before = nullptr;
  const Kernel* after = nullptr;
  std::string remark;  ///< Why the two are taken for the same kernel, where that is not plain.
};

/// Every kernel is in one pair: the new ones in order, then those that were removed.
std::vector<Pair> pair_kernels(std::span<const Kernel> before, std::span<const Kernel> after);

}  // namespace gfxocc
