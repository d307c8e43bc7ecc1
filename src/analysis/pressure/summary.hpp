#pragma once

#include "analysis/pressure/table.hpp"
#include "gfxocc/scan.hpp"

namespace gfxocc::machine {

/// What is kept of a table. The kernel must have been analysed.
Pressure summarise(PressureTable table, const Kernel& kernel, const SourceFiles& files,
                   const PressureOptions& options);

}  // namespace gfxocc::machine
