// From the child's findings to the report's terms.
#pragma once

#include <span>

#include "gfxocc/scan.hpp"
#include "mir/module.hpp"

namespace gfxocc::machine {

/// A kernel whose counts are the function's peaks.
Kernel kernel_of(const MirFunction& function);

/// Sets `pressure` on analysed kernels that `kernel_of` made of the module's functions.
void attach_pressure(const MirModule& module, std::span<Kernel> kernels,
                     const PressureOptions& options);

}  // namespace gfxocc::machine
