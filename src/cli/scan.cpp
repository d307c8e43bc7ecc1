#include "cli/commands.hpp"
#include "cli/kernel_lists.hpp"
#include "render/report.hpp"

namespace gfxocc::cli {

Exit run_scan(const Options& options) { return list_kernels(options, write_report); }

Exit run_explain(const Options& options) { return list_kernels(options, write_explanations); }

}  // namespace gfxocc::cli
