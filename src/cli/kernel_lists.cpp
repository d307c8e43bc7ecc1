#include "cli/kernel_lists.hpp"

#include "cli/console.hpp"
#include "cli/page.hpp"
#include "gfxocc/names.hpp"
#include "render/text/footnotes.hpp"
#include "scan/config_matcher.hpp"
#include "scan/shortlist.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

void say_default_bounds(std::size_t count) {
  if (count > 0) say("note", describe_default_bounds(count));
}

void say_idle_entries(const Report& report) {
  // An input that could not be read may have held the kernel.
  if (report.idle_entries.empty() || !report.errors.empty()) return;
  const std::size_t others = report.idle_entries.size() - 1;
  say("warning", describe_idle_entry(report) +
                     (others > 0 ? formatted(", like {} more after it", others) : ""));
}

/// A report, less the kernels that were streamed.
struct Listed : Shortlist {
  std::size_t shown = 0;
  std::size_t streamed_default_bounds = 0;

  /// A failed scan does not replace the file that an earlier one wrote.
  [[nodiscard]] bool is_worth_saving() const { return found > 0 || report.functions; }
};

Shortlist shortlist(const Options& options, ScanOptions scan, const Arrangement& arrangement) {
  ProgressLine progress(scan.decodes_all_code() ? "Analysing" : "Reading",
                        ProgressLine::Counts::percent);
  scan.progress = progress.callback();
  return scan_and_arrange(options.inputs, scan, arrangement);
}

Listed list_all_at_once(const Options& options, void (*write)(const Output&, const Report&),
                        KernelView view) {
  ScanOptions scan = configured(options);
  // A terminal gets the worst of a long list.
  scan.pressure.search_scratch =
      options.arrangement.sort == worst_key || (writes_to_terminal(options) && !options.all);
  Arrangement arrangement = options.arrangement;
  if (abridges(options)) arrangement.shown = view.most_in_terminal;
  Listed listed{shortlist(options, scan, arrangement)};
  listed.shown = listed.report.kernels.size();
  if (listed.is_worth_saving() || options.output_path.empty())
    write_output(options, [&](const Output& output) {
      if (output.format != Format::html) return write(output, listed.report);
      html::Origin origin = origin_of(options, scan);
      origin.found = listed.found;
      html::write_report(output, origin, listed.report);
    });
  return listed;
}

Listed list_as_they_come(const Options& options, KernelView view) {
  Listed listed;
  ScanOptions scan = configured(options);
  write_output(options, [&](const Output& output) {
    KernelStream stream(output, view, scan.config.path);
    scan.stream = [&](std::vector<Kernel> kernels) {
      const auto bounds = std::ranges::count_if(kernels, &Kernel::has_default_bound);
      return [&, shown = kernels.size(), bounds, write = stream.prepare(kernels)] {
        listed.shown += shown;
        listed.streamed_default_bounds += bounds;
        write();
      };
    };
    static_cast<Shortlist&>(listed) = shortlist(options, scan, options.arrangement);
    if (!listed.is_worth_saving() && !options.output_path.empty()) throw KeepOldFile();
    stream.finish(listed.report);
  });
  return listed;
}

}  // namespace

ScanOptions configured(const Options& options) {
  ScanOptions scan = options.scan;
  if (!options.quotes_source()) scan.pressure.read_source = false;
  std::string path = options.config_path;
  if (path.empty() && !options.no_config) path = find_config(".").value_or("");
  if (path.empty()) return scan;
  scan.config = load_config(path);
  say("note", "using " + path);
  return scan;
}

ScanOptions for_old_side(ScanOptions scan) {
  scan.is_baseline = true;
  scan.pressure.depth = PressureDepth::spills;
  return scan;
}

ScanOptions for_new_side(ScanOptions scan, const Report& old, Format format) {
  const bool has_spills_to_compare = std::ranges::any_of(
      old.kernels, [](const Kernel& kernel) { return kernel.spill_code != nullptr; });
  scan.pressure.locate_kernels = format == Format::sarif;
  if (has_spills_to_compare || format == Format::sarif) scan.pressure.depth = PressureDepth::spills;
  return scan;
}

void digest_changes(Build before, Build after, ScanOptions scan, bool wants_all) {
  std::size_t without = 0;
  {
    ProgressLine progress("Analysing the code", ProgressLine::Counts::percent);
    scan.progress = progress.callback();
    without = add_digests(before, after, scan, wants_all);
  }
  if (without > 0)
    say("note",
        formatted("the faults and the hot code of {} were not compared. That takes the code "
                  "of both builds in files, or a baseline that this version of gfxocc has "
                  "written with `check --update-baseline`",
                  counted(without, "kernel")));
}

Report scan_with_progress(const std::vector<Input>& inputs, ScanOptions options) {
  ProgressLine progress("Reading", ProgressLine::Counts::percent);
  options.progress = progress.callback();
  return scan(inputs, options);
}

void say_problems(const Report& report) {
  say_default_bounds(std::ranges::count_if(report.kernels, &Kernel::has_default_bound));
  if (report.unmatched && !report.unmatched->empty())
    say("warning", formatted("the profile has {} whose kernel is not in the inputs or is one of "
                             "several, such as {}; the table and the JSON list them",
                             counted(report.unmatched->size(), "launch shape"),
                             short_name(report.unmatched->front().name)));
  for (const std::string& warning : report.warnings) say("warning", warning);
  say_idle_entries(report);
  say_each("warning", report.skipped);
  say_each("error", report.errors);
}

Exit list_kernels(const Options& options, void (*write)(const Output&, const Report&),
                  KernelView view) {
  const bool needs_all = !options.arrangement.sort.empty() || options.arrangement.top ||
                         options.arrangement.by_family || !options.scan.traces.empty() ||
                         options.scan.functions_suffice || writes_to_terminal(options);
  const Listed listed = !needs_all && view.streams_as(options.format)
                            ? list_as_they_come(options, view)
                            : list_all_at_once(options, write, view);
  if (options.scan.functions_suffice && !listed.report.functions)
    say("note",
        "only assembly and IR tell of device functions; build with --save-temps and pass the .s "
        "file");
  if (listed.found > 0 && listed.shown == 0)
    say("note", formatted("the filters leave none of {}", counted(listed.found, "kernel")));
  say_default_bounds(listed.streamed_default_bounds);
  say_problems(listed.report);
  return listed.report.errors.empty() ? Exit::done : Exit::unreadable;
}

}  // namespace gfxocc::cli
