#include "cli/kernel_lists.hpp"

#include <llvm/Support/BuryPointer.h>

#include "cli/console.hpp"
#include "gfxocc/names.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {

ScanOptions configured(const Options& options) {
  ScanOptions scan = options.scan;
  std::string path = options.config_path;
  if (path.empty() && !options.no_config) path = find_config(".").value_or("");
  if (path.empty()) return scan;
  scan.config = load_config(path);
  say("note", "using " + path);
  return scan;
}

ScanOptions for_comparison(const Options& options) {
  ScanOptions scan = configured(options);
  // DEPTH
  return scan;
}

Report scan_with_progress(const std::vector<Input>& inputs, ScanOptions options) {
  ProgressLine progress("Reading part");
  options.progress = progress.callback();
  return scan(inputs, options);
}

void say_problems(const Report& report) {
  if (const auto count = std::ranges::count_if(report.kernels, &Kernel::has_default_bound))
    say("note",
        formatted(
            "for {} the only workgroup size to go by is the default bound of {}; give the real "
            "size with --wg N, --trace FILE or gfxocc.toml, or declare it with __launch_bounds__",
            counted(count, "kernel"), max_workgroup_size));
  if (report.unmatched && !report.unmatched->empty())
    say("warning", formatted("the profile has {} whose kernel is not in the inputs or is one of "
                             "several, such as {}; the table and "
                             "the JSON list them",
                             counted(report.unmatched->size(), "launch shape"),
                             short_name(report.unmatched->front().name)));
  for (const std::string& warning : report.warnings) say("warning", warning);
  say_errors(report.errors);
}

Exit list_kernels(const Options& options, void (*write)(const Output&, const Report&)) {
  auto report = std::make_unique<Report>(scan_with_progress(options.inputs, configured(options)));
  const std::size_t found = report->kernels.size();
  arrange(report->kernels, options.arrangement);
  if (options.scan.functions_suffice && !report->functions)
    say("note",
        "only assembly and IR tell of device functions; build with --save-temps and pass the .s "
        "file");
  if (found > 0 && report->kernels.empty())
    say("note", formatted("the filters leave none of {}", counted(found, "kernel")));

  // A failed scan does not replace the file that an earlier one wrote.
  if (found > 0 || report->functions || options.output_path.empty())
    write_output(options, [&](const Output& output) { write(output, *report); });
  say_problems(*report);
  const Exit exit = report->errors.empty() ? Exit::done : Exit::unreadable;
  // Freeing a library's kernels one by one would take a tenth of the run.
  llvm::BuryPointer(std::move(report));
  return exit;
}

}  // namespace gfxocc::cli
