#include <llvm/ADT/MapVector.h>

#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/names.hpp"
#include "gfxocc/output.hpp"
#include "render/calls.hpp"
#include "render/column_table.hpp"
#include "render/escape.hpp"
#include "render/html/pages.hpp"
#include "render/kernel_columns.hpp"
#include "render/kernel_stream.hpp"
#include "render/launches.hpp"
#include "render/summaries.hpp"
#include "scan/arrange.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_rows_in_terminal = 50;
constexpr std::size_t worst_shown = 15;

/// Each kind of note once, with the first kernel that has it.
std::vector<std::string> footnotes(std::span<const Kernel> kernels) {
  struct Occurrences {
    const Kernel* first = nullptr;
    std::size_t count = 0;
  };
  llvm::MapVector<llvm::StringRef, Occurrences> kinds;
  for (const Kernel& kernel : kernels)
    for (const std::string_view code : note_codes(kernel))
      if (Occurrences& kind = kinds[code]; kind.count++ == 0) kind.first = &kernel;

  std::vector<std::string> lines;
  for (const auto& [code, kind] : kinds) {
    const std::vector<Note> all = notes(*kind.first);
    const std::string& text = std::ranges::find(all, std::string_view(code), &Note::code)->text;
    const std::string name = shortened(printable(display_name(*kind.first)), 48);
    const std::string others =
        kind.count > 1 ? formatted(", and likewise {} more", kind.count - 1) : "";
    lines.push_back(kernels.size() == 1 ? text
                                        : formatted("{} on {}{}: {}", name,
                                                    full_target(*kind.first), others, text));
  }
  return lines;
}

void write_kernel_table(Page& page, std::span<const Kernel> kernels) {
  page.table(table_of(kernel_columns(), kernels, page.output().jobs));
  page.bullets(footnotes(kernels));
}

void write_overview(Page& page, std::span<const Kernel> kernels) {
  page.table(table_of<TargetSummary>(summary_columns(), summarise(kernels)));
  const auto profiled = std::ranges::find(kernels, nullptr, &Kernel::launch) - kernels.begin();
  if (profiled > 0) {
    page.section("The launches that take longest");
    write_kernel_table(page, kernels.first(std::min<std::size_t>(profiled, worst_shown)));
  } else {
    page.section(formatted("The {} worst of {}", worst_shown, counted(kernels.size(), "kernel")));
    write_kernel_table(page, worst_kernels(kernels, worst_shown));
  }
  page.paragraph(
      "--all or a pipe gives every row; -k REGEX, -t TARGET, --limiter and --spilling narrow them; "
      "`gfxocc explain` shows a kernel in full.",
      Tone::faint);
}

}  // namespace

void write_report(const Output& output, const Report& report) {
  if (output.format == Format::html) return html::write_report(output, "scan", report);
  if (output.format == Format::json) return write_json(output, kernel_columns(), report);
  if (output.format == Format::csv && output.with_functions)
    return write_csv<Function>(output, function_columns(),
                               report.functions.value_or(std::vector<Function>()));
  if (output.format == Format::csv)
    return write_csv<Kernel>(output, kernel_columns(), report.kernels);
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
