#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gfxocc/report.hpp"

namespace gfxocc {

/// Gives the report a row for each distinct launch in the trace files, longest first, followed by
/// the kernels that never ran. `finish` analyses each new row. A kernel for which
/// `keeps_its_launch` holds is left as it is.
void apply_traces(const std::vector<std::string>& paths, Report& report,
                  const std::function<void(Kernel&)>& finish,
                  const std::function<bool(const Kernel&)>& keeps_its_launch);

}  // namespace gfxocc
