#include "render/columns/cycles.hpp"

#include "render/html/pages.hpp"
#include "render/kernel_stream.hpp"
#include "render/text/column_table.hpp"
#include "render/text/cycles/trip.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_trips_in_full = 4;

void write_trips_overview(Page& page, std::span<const Kernel> all) {
  const auto shown = all.first(std::min(all.size(), most_cycles_rows_in_terminal));
  page.table(table_of(cycles_overview_columns(), shown));
  page.paragraph(
      formatted("{}Pick a kernel with -k REGEX and -t TARGET to see its waits, its lines and what "
                "the estimate assumes, or see them all with --all.",
                shown.size() < all.size() ? formatted("These are the first {} of {}. ",
                                                      shown.size(), counted(all.size(), "kernel"))
                                          : ""),
      Tone::faint);
}

}  // namespace

void write_cycles(const Output& output, const Report& report) {
  if (output.format == Format::html) return html::write_report(output, {"cycles"}, report);
  if (is_data(output.format)) {
    const bool has_instructions = std::ranges::any_of(report.kernels, [](const Kernel& kernel) {
      return kernel.cycles && !kernel.cycles->instructions.empty();
    });
    const auto append = has_instructions ? append_instruction_cycles_rows : append_line_cycles_rows;
    return write_data(output, {.columns = columns_with_cycles(), .append_csv = append}, report);
  }
  Page page(output);
  if (output.abridge && report.kernels.size() > most_trips_in_full)
    return write_trips_overview(page, report.kernels);
  for (const Kernel& kernel : report.kernels) write_trip(page, kernel);
}

}  // namespace gfxocc
