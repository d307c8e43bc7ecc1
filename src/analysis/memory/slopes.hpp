#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// How a kernel's addresses and comparisons use the work-item ids.
struct IdUses {
  int axes = 1;        ///< The ids that the code reads: x alone, x and y, or all three.
  bool has_z = false;  ///< Whether z is seen in an address or a comparison.
  /// By axis, the least n in an index `blockIdx * n + threadIdx`.
  std::array<std::optional<int>, 3> extents;
  std::optional<int> row;       ///< The least n in an index `threadIdx.y * n + threadIdx.x`.
  std::optional<int> tile_row;  ///< Likewise, of LDS alone.
  int tile_element_bytes = 0;
  /// The accesses to a private array that lies in LDS, each with the bytes of one work-item.
  llvm::DenseMap<const Instruction*, int> private_bytes;
};

IdUses find_id_uses(KernelCode& code);

}  // namespace gfxocc::machine
