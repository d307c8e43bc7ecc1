#include "gfxocc/diff.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_lists.hpp"
#include "cli/page.hpp"
#include "gfxocc/code_change.hpp"
#include "gfxocc/output.hpp"

namespace gfxocc::cli {

Exit run_diff(const Options& options) {
  ScanOptions scan = configured(options);
  scan.pressure.hash_code = true;
  Report before = scan_with_progress({options.inputs.front()}, for_old_side(scan));
  Report after =
      scan_with_progress({options.inputs.back()}, for_new_side(scan, before, options.format));
  after.errors.insert(after.errors.begin(), before.errors.begin(), before.errors.end());
  after.warnings.insert(after.warnings.begin(), before.warnings.begin(), before.warnings.end());
  after.skipped.insert(after.skipped.begin(), before.skipped.begin(), before.skipped.end());
  std::erase_if(after.idle_entries, [&](const ConfigEntry& entry) {
    return std::ranges::count(before.idle_entries, entry.line, &ConfigEntry::line) == 0;
  });

  // Against a side that could not be read at all, every kernel would pass for added or removed.
  const bool has_both_sides = !before.kernels.empty() && !after.kernels.empty();
  const std::span inputs(options.inputs);
  digest_changes({before.kernels, inputs.first(1)}, {after.kernels, inputs.last(1)}, scan, false);
  std::vector<Change> changes = has_both_sides
                                    ? diff(before.kernels, after.kernels, scan.config,
                                           options.baseline_rules.ignored, scan.ignored_advice)
                                    : std::vector<Change>();
  if (is_for_people(options.format) || options.format == Format::json ||
      options.format == Format::html) {
    ProgressLine progress("Comparing kernel");
    ScanOptions again = scan;
    again.progress = progress.callback();
    explain_changes(changes, inputs.front(), inputs.back(), again);
  }
  if (has_both_sides || options.output_path.empty())
    write_output(options, [&](const Output& output) {
      if (output.format != Format::html) return write_diff(output, after, changes);
      html::write_diff(output, origin_of(options, scan), after, changes);
    });
  say_problems(after);
  return after.errors.empty() ? Exit::done : Exit::unreadable;
}

}  // namespace gfxocc::cli
