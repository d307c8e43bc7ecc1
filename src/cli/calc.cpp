#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "gfxocc/output.hpp"

namespace gfxocc::cli {

Exit run_calc(const Options& options) {
  const Report report{.kernels = {calculate(options.calculation)}};
  write_output(options, [&](const Output& output) { write_explanations(output, report); });
  return Exit::done;
}

}  // namespace gfxocc::cli
