#include "render/columns/pressure.hpp"

#include "cli/commands.hpp"
#include "cli/kernel_lists.hpp"
#include "render/html/pages.hpp"
#include "render/text/pressure/findings.hpp"
#include "render/text/pressure/pictures.hpp"

namespace gfxocc::cli {
namespace {

void write_scheduler_lines(const Output& output, const Report& report) {
  const auto is_mir = [](const Kernel& kernel) {
    return kernel.pressure && kernel.pressure->before_allocation;
  };
  if (!std::ranges::all_of(report.kernels, is_mir))
    throw UsageError(
        "--format llvm prints the scheduler's view, which needs MIR with virtual registers; write "
        "that with llc-22 -stop-after=machine-scheduler");
  write_pressure(output, report);
}

}  // namespace

Exit run_pressure(const Options& given) {
  Options options = given;
  PressureOptions& pressure = options.scan.pressure;
  pressure.depth = options.instructions ? PressureDepth::instructions : PressureDepth::peaks;
  pressure.read_source = is_for_people(options.format);
  pressure.curve_points = is_for_people(options.format) ? text_curve_points : 0;
  if (options.format == Format::html) html::request_curves(pressure);
  return list_kernels(options,
                      options.format == Format::llvm ? write_scheduler_lines : write_pressure,
                      {.columns = columns_with_pressure(),
                       .write_page = write_findings,
                       .most_in_terminal = most_pressure_rows_in_terminal});
}

}  // namespace gfxocc::cli
