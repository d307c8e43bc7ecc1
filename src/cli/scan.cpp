#include "cli/commands.hpp"
#include "cli/kernel_lists.hpp"
#include "gfxocc/output.hpp"
#include "render/columns/kernel.hpp"
#include "render/families.hpp"
#include "render/html/pages.hpp"
#include "render/text/explain.hpp"

namespace gfxocc::cli {

Exit run_scan(const Options& given) {
  Options options = given;
  options.scan.pressure.hash_code = options.format == Format::json;
  return list_kernels(options, options.arrangement.by_family ? write_families : write_report,
                      {.columns = kernel_columns(), .is_row = true});
}

Exit run_explain(const Options& given) {
  Options options = given;
  options.scan.search_all_code = true;
  options.scan.advise = options.scan.advise_in_full = is_for_people(options.format);
  if (options.format == Format::html) html::request_curves(options.scan.pressure);
  return list_kernels(options, write_explanations,
                      {.columns = kernel_columns(),
                       .write_page = write_explanation,
                       .most_in_terminal = most_explained_in_terminal});
}

}  // namespace gfxocc::cli
