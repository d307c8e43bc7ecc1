// What Triton can prove of a block of integers or pointers, along each of its axes. It gives a lane
// a wide load only where it proves that the addresses are consecutive and aligned, and that the
// mask is the same for all of them.
//
// Along [16, 17, 18, 19, 48, 49, 50, 51] the values come in runs of 4 consecutive ones, and each
// run starts at a multiple of 16. So the contiguity is 4, the divisibility 16 and the constancy 1.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "read/triton/ir.hpp"

namespace gfxocc::triton {

/// Each is a power of two, and 1 says nothing.
struct AxisFacts {
  std::int64_t contiguity = 1;
  std::int64_t divisibility = 1;  ///< In bytes for a pointer.
  std::int64_t constancy = 1;     ///< The length of runs of equal values.
  bool operator==(const AxisFacts&) const = default;
};

struct BlockFacts {
  llvm::SmallVector<AxisFacts, 2> axes;  ///< A scalar has one. None until the value is reached.

  [[nodiscard]] AxisFacts along(std::size_t axis) const {
    return axis < axes.size() ? axes[axis] : AxisFacts();
  }
};

/// The facts of each node, if the arguments in `aligned` were multiples of 16 too.
std::vector<BlockFacts> axis_facts(const Ir& ir, const llvm::DenseSet<NodeIndex>& aligned);

/// Of `pointer + offset`, for elements of so many bytes.
AxisFacts sum_of(AxisFacts pointer, AxisFacts offset, int element_bytes = 1);

}  // namespace gfxocc::triton
