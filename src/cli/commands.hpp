#pragma once

#include "cli/options.hpp"

namespace gfxocc::cli {

Exit run_scan(const Options& options);
Exit run_explain(const Options& options);
Exit run_calc(const Options& options);
Exit run_targets(const Options& options);

}  // namespace gfxocc::cli
