#include "gfxocc/output.hpp"
#include "render/columns/function.hpp"
#include "render/columns/kernel.hpp"
#include "render/columns/launch.hpp"
#include "render/columns/summary.hpp"
#include "render/html/pages.hpp"
#include "render/kernel_stream.hpp"
#include "render/text/column_table.hpp"
#include "render/text/kernel_table.hpp"
#include "scan/arrange.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_rows_in_terminal = 50;
constexpr std::size_t worst_shown = 15;

void write_kernel_table(Page& page, std::span<const Kernel> kernels) {
  KernelTable table(kernel_columns());
  table.add(kernels, page.output().jobs);
  table.write(page);
}

void write_overview(Page& page, std::span<const Kernel> kernels) {
  page.table(table_of<TargetSummary>(summary_columns(), summarise(kernels)));
  if (const auto launched = longest_launches(kernels, worst_shown); !launched.empty()) {
    page.section("The launches that take longest");
    write_kernel_table(page, launched);
  } else {
    page.section(formatted("The {} worst of {}", worst_shown, counted(kernels.size(), "kernel")));
    write_kernel_table(page, worst_kernels(kernels, worst_shown));
  }
  page.paragraph(
      "--all or a pipe gives every row, and --group family one for each template; -k REGEX, "
      "--exclude REGEX, -t TARGET, --limiter, --spilling and --scratch narrow them; "
      "`gfxocc explain` shows a kernel in full.",
      Tone::faint);
}

}  // namespace

void write_report(const Output& output, const Report& report) {
  if (output.format == Format::html) return html::write_report(output, {"scan"}, report);

  if (output.format == Format::csv && output.with_functions)
    return write_csv<Function>(output, function_columns(),
                               report.functions.value_or(std::vector<Function>()));
  if (is_data(output.format)) return write_data(output, {kernel_columns()}, report);
  Page page(output);
  if (output.abridge && report.kernels.size() > most_rows_in_terminal)
    write_overview(page, report.kernels);
  else
    write_kernel_table(page, report.kernels);
  if (report.unmatched)
    page.table(table_of<UnmatchedLaunch>(unmatched_columns(), *report.unmatched));
  if (output.with_functions && report.functions)
    page.table(table_of<Function>(function_columns(), *report.functions));
}

}  // namespace gfxocc
