#include "render/targets.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace gfxocc::cli {

Exit run_targets(const Options& options) {
  if (options.calculation.target.empty()) {
    write_output(options, write_targets);
    return Exit::done;
  }
  const Kernel empty = calculate(options.calculation);
  write_output(options, [&](const Output& output) {
    write_target(output, unit_of(empty), empty.workgroup_size);
  });
  return Exit::done;
}

}  // namespace gfxocc::cli
