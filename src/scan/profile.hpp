#pragma once

#include <functional>

#include "gfxocc/scan.hpp"

namespace gfxocc {

/// Gives the report a row for each distinct launch in the trace files, longest first, followed by
/// the kernels that never ran. `finish` analyses each new row. A kernel for which
/// `keeps_its_launch` holds is left as it is. A thread trace or PC samples become
/// `Kernel::measured`.
void apply_traces(const ScanOptions& options, Report& report,
                  const std::function<void(Kernel&)>& finish,
                  const std::function<bool(const Kernel&)>& keeps_its_launch);

}  // namespace gfxocc
