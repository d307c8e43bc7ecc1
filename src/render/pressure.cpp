#include "render/columns/pressure.hpp"

#include "gfxocc/output.hpp"
#include "render/escape.hpp"
#include "render/html/pages.hpp"
#include "render/kernel_stream.hpp"
#include "render/text/column_table.hpp"
#include "render/text/pressure/findings.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_kernels_in_full = 4;

/// Kernels that are not from MIR have no such lines.
void write_scheduler_lines(const Output& output, std::span<const Kernel> kernels) {
  write_each(output, kernels.size(), [&](std::size_t index, Buffer& out) {
    const Kernel& kernel = kernels[index];
    if (!kernel.pressure || !kernel.pressure->before_allocation) return;
    for (const BlockPressure& block : kernel.pressure->before_allocation->blocks)
      out += formatted("{}:%{}\nLive-in pressure: {}\nPeak pressure: {}\n",
                       printable(kernel.name.view()), block.name, scheduler_line(block.live_in),
                       scheduler_line(block.peak));
  });
}

void write_overview(Page& page, std::span<const Kernel> all) {
  const auto shown = all.first(std::min(all.size(), most_pressure_rows_in_terminal));
  page.table(table_of(pressure_overview_columns(), shown));
  page.paragraph(
      formatted(
          "{}Pick a kernel with -k REGEX and -t TARGET to see its lines, or see them all with "
          "--all.",
          shown.size() < all.size()
              ? formatted("These are the first {} of {}; --sort and --spilling choose others. ",
                          shown.size(), counted(all.size(), "kernel"))
              : ""),
      Tone::faint);
}

}  // namespace

void write_pressure(const Output& output, const Report& report) {
  if (output.format == Format::html) return html::write_report(output, {"pressure"}, report);
  if (output.format == Format::llvm) return write_scheduler_lines(output, report.kernels);
  if (is_data(output.format)) return write_data(output, {columns_with_pressure()}, report);
  Page page(output);
  if (output.abridge && report.kernels.size() > most_kernels_in_full)
    return write_overview(page, report.kernels);
  for (const Kernel& kernel : report.kernels) write_findings(page, kernel);
}

}  // namespace gfxocc
