#include "render/families.hpp"

#include "render/columns/family.hpp"
#include "render/columns/function.hpp"
#include "render/columns/kernel.hpp"
#include "render/columns/launch.hpp"
#include "render/kernel_stream.hpp"
#include "render/text/column_table.hpp"
#include "render/text/footnotes.hpp"
#include "support/format.hpp"

namespace gfxocc {

void write_families(const Output& output, const Report& report) {
  constexpr std::size_t most_families_in_terminal = 50;

  const std::vector<Family> families = group_families(report.kernels);
  if (output.format == Format::csv) return write_csv<Family>(output, family_columns(), families);
  if (output.format == Format::json) {
    JsonDocument document(output, report.config_path);
    document.list<Family>("families", family_columns(), families);
    return write_json(document, kernel_columns(), report);
  }

  std::span<const Family> shown = families;
  if (output.abridge) shown = shown.first(std::min(shown.size(), most_families_in_terminal));
  Page page(output);
  page.table(table_of(family_columns(), shown));
  page.bullets(Footnotes(report.kernels).lines());
  if (shown.size() < families.size())
    page.paragraph(formatted("These are the first {} of {} families; --sort worst chooses others, "
                             "and --all or a pipe gives every row.",
                             shown.size(), families.size()),
                   Tone::faint);
  if (report.unmatched)
    page.table(table_of<UnmatchedLaunch>(unmatched_columns(), *report.unmatched));
  if (output.with_functions && report.functions)
    page.table(table_of<Function>(function_columns(), *report.functions));
}

}  // namespace gfxocc
