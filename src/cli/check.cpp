#include <llvm/Support/FileSystem.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_lists.hpp"
#include "compare/baseline.hpp"
#include "gfxocc/names.hpp"
#include "read/saved_scan.hpp"
#include "render/comparisons.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

/// The kernels of the baseline that is about to be replaced.
std::vector<Kernel> previous_kernels(const std::string& path) {
  std::uint64_t size = 0;
  if (llvm::sys::fs::file_size(path, size) || size == 0) return {};
  if (!llvm::sys::fs::is_regular_file(path) || !is_saved_scan_file(path))
    throw UsageError(
        formatted("{} is not a saved scan, so --update-baseline will not overwrite it; name a "
                  ".json file, or delete this one",
                  path));
  return scan({{path}}).kernels;
}

void update_baseline(const Options& options, const ScanOptions& scan, const Report& report) {
  const std::vector<Kernel> kernels =
      baseline_kernels(report.kernels, previous_kernels(options.baseline), scan);
  write_output({.format = Format::json, .output_path = options.baseline},
               [&](const Output& output) { write_baseline(output, kernels); });
  say("note", formatted("wrote {} to {}", counted(kernels.size(), "kernel"), options.baseline));
}

}  // namespace

Exit run_check(const Options& options) {
  if (options.update_baseline && options.baseline.empty())
    throw UsageError("--update-baseline needs --baseline FILE");
  const ScanOptions scan = configured(options);
  const bool compares = !options.baseline.empty() && !options.update_baseline;
  Report baseline =
      compares ? scan_with_progress({{options.baseline}}, for_old_side(scan)) : Report();
  if (!baseline.errors.empty() && !llvm::sys::fs::exists(options.baseline))
    baseline.errors.front().message += "; --update-baseline writes it";
  Report report = scan_with_progress(options.inputs, for_new_side(scan, baseline, options.format));
  report.errors.insert(report.errors.end(), baseline.errors.begin(), baseline.errors.end());

  const CheckResult result =
      check(report, scan.config, options.budgets, compares ? &baseline : nullptr);
  if (options.update_baseline && report.errors.empty()) update_baseline(options, scan, report);

  write_output(options, [&](const Output& output) { write_check(output, report, result); });
  say_problems(report);
  if (!report.errors.empty()) return Exit::unreadable;
  // Someone who sent the findings to a file or a program still wants to know why the job failed.
  if (!result.findings.empty() && (!options.output_path.empty() || options.format != Format::table))
    say("check failed",
        formatted("{}, the first in {}: {}", counted(result.findings.size(), "finding"),
                  display_name(*result.findings.front().kernel), result.findings.front().message));
  return result.findings.empty() ? Exit::done : Exit::findings;
}

}  // namespace gfxocc::cli
