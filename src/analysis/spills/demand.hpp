#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

struct DemandPeak {
  Demand most;
  std::size_t instruction = 0;  ///< Where the demand for vector registers is highest.
  std::vector<int> slots;       ///< Those that hold a vector register's value there.
};

/// What would be live if the kernel's spill slots were registers, and what caps those.
RegisterDemand measure_demand(KernelCode& code);

}  // namespace gfxocc::machine
