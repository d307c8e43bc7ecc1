#include "render/columns/memory.hpp"

#include "gfxocc/memory.hpp"
#include "gfxocc/output.hpp"
#include "render/html/pages.hpp"
#include "render/kernel_stream.hpp"
#include "render/text/column_table.hpp"
#include "render/text/memory/accesses.hpp"
#include "render/text/memory/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_kernels_in_full = 4;
constexpr std::size_t most_rows_in_terminal = 50;

void write_overview(Page& page, std::span<const Kernel> all) {
  const std::vector<Kernel> shown = most_conflicted(all, most_rows_in_terminal);
  page.table(table_of<Kernel>(memory_overview_columns(), shown));
  page.paragraph("LDS accesses: " + describe(coverage_of(all)) + ".");
  page.paragraph(
      formatted("{}Pick a kernel with -k REGEX and -t TARGET to see its lines, or see them all "
                "with --all.",
                shown.size() < all.size() ? formatted("These are the worst {} of {}. ",
                                                      shown.size(), counted(all.size(), "kernel"))
                                          : ""),
      Tone::faint);
}

}  // namespace

void write_memory(const Output& output, const Report& report) {
  if (output.format == Format::html) return html::write_report(output, {"memory"}, report);
  if (is_data(output.format))
    return write_data(output, {.columns = columns_with_memory(), .append_csv = append_access_rows},
                      report);
  Page page(output);
  if (output.abridge && report.kernels.size() > most_kernels_in_full)
    return write_overview(page, report.kernels);
  for (const Kernel& kernel : report.kernels) write_accesses(page, kernel);
}

}  // namespace gfxocc
