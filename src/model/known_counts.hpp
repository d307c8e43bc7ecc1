#pragma once

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// Whether the input gives every count that occupancy depends on. Without them a kernel has an
/// occupancy only if its LDS or its scratch alone shows that it cannot launch.
inline bool counts_are_known(const Kernel& kernel) {
  return kernel.compiled_for != nullptr &&
         (kernel.is_calculation ||
          (kernel.total_vgprs && kernel.lds_bytes &&
           (kernel.sgprs || kernel.compiled_for->architecture->sgprs.size == 0)));
}

}  // namespace gfxocc
