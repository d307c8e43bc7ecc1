#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_lists.hpp"
#include "cli/page.hpp"
#include "cli/pending_file.hpp"
#include "compare/baseline.hpp"
#include "gfxocc/names.hpp"
#include "read/saved_scan.hpp"
#include "render/comparisons.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

/// The kernels of the baseline that is about to be replaced, if the selection may leave some.
std::vector<Kernel> previous_kernels(const std::string& path, const ScanOptions& options) {
  std::uint64_t size = 0;
  if (llvm::sys::fs::file_size(path, size) || size == 0) return {};
  const JsonFile kind = llvm::sys::fs::is_regular_file(path) ? json_file_at(path) : JsonFile::other;
  if (kind == JsonFile::empty_scan) return {};
  if (kind != JsonFile::saved_scan)
    throw UsageError(
        formatted("{} is not a saved scan, so --update-baseline will not overwrite it; name a "
                  ".json file, or delete this one",
                  path));
  if (options.kernel.empty() && options.exclude.empty() && options.targets.empty()) return {};
  Report previous = scan({{path}});
  llvm::append_range(previous.errors, previous.skipped);
  if (!previous.errors.empty())
    throw OutputError(
        formatted("{}: {}; it is left as it is, since the kernels that -k, -t and "
                  "--exclude leave out would be lost",
                  path, previous.errors.front().message));
  return std::move(previous.kernels);
}

void update_baseline(const Options& options, const ScanOptions& scan, const Report& report) {
  const OwnedDescriptor lock = lock_for_update(options.baseline);
  const std::vector<Kernel> kernels =
      baseline_kernels(report.kernels, previous_kernels(options.baseline, scan), scan);
  write_output({.format = Format::json, .output_path = options.baseline},
               [&](const Output& output) { write_baseline(output, kernels); });
  say("note", formatted("wrote {} to {}", counted(kernels.size(), "kernel"), options.baseline));
}

void check_usage(const Options& options) {
  if (!options.baseline.empty()) return;
  if (options.update_baseline) throw UsageError("--update-baseline needs --baseline FILE");
  if (!options.baseline_rules.fail_on.empty()) throw UsageError("--fail-on needs --baseline FILE");
}

bool has_budget(std::optional<ByteCount> Budgets::* budget, const Budgets& given,
                const Config& config) {
  return given.*budget || llvm::any_of(config.entries, [&](const ConfigEntry& entry) {
           return (entry.budgets.*budget).has_value();
         });
}

/// Decodes as little as the gate allows: against a baseline with digests, only what has changed.
Report scan_for_gate(const Options& options, const ScanOptions& scan, Report* baseline) {
  const bool forbids = !options.baseline_rules.forbidden_advice.empty() ||
                       llvm::any_of(scan.config.entries, [](const ConfigEntry& entry) {
                         return !entry.forbidden_advice.empty();
                       });
  const auto has_digest = [](const Kernel& kernel) { return kernel.digest != nullptr; };
  const auto is_pipe = [](const Input& input) {
    return !llvm::sys::fs::is_regular_file(input.path) && !llvm::sys::fs::is_directory(input.path);
  };
  const bool is_stored = baseline != nullptr && llvm::any_of(baseline->kernels, has_digest);
  const bool reads_again = is_stored && llvm::none_of(options.inputs, is_pipe);

  const Report none;
  ScanOptions first = for_new_side(scan, baseline != nullptr ? *baseline : none, options.format);
  first.search_all_code = !reads_again;
  first.pressure.digest = !reads_again && (is_stored || forbids || options.update_baseline);
  Report report = scan_with_progress(options.inputs, first);
  if (baseline == nullptr) return report;
  const Input old_input{options.baseline};
  digest_changes({baseline->kernels, {&old_input, 1}}, {report.kernels, options.inputs}, scan,
                 reads_again);
  return report;
}

void say_kernels(Verdict verdict, std::span<const Change> changes) {
  constexpr std::size_t most_named = 20;
  const std::size_t count = std::ranges::count(changes, verdict, &Change::verdict);
  std::vector<std::string> names;
  for (const Change& change : changes)
    if (change.verdict == verdict && names.size() < most_named)
      names.push_back(
          formatted("{} on {}", display_name(change.kernel()), full_target(change.kernel())));
  if (count > most_named) names.emplace_back("and more, which the table and the JSON list");
  if (count > 0)
    say("note", formatted("{} {} since the baseline: {}", counted(count, "kernel"),
                          name_of(verdict), llvm::join(names, "; ")));
}

/// Someone who sent the result to a file or a program still wants to know it from the job's log.
void say_outcome(const CheckResult& result) {
  if (result.changes)
    for (const Verdict verdict : {Verdict::added, Verdict::removed})
      say_kernels(verdict, *result.changes);
  if (!result.findings.empty())
    say("check failed",
        formatted("{}, the first in {}: {}", counted(result.findings.size(), "finding"),
                  display_name(*result.findings.front().kernel), result.findings.front().message));
}

}  // namespace

Exit run_check(const Options& options) {
  check_usage(options);
  ScanOptions scan = configured(options);
  scan.pressure.hash_code = !options.baseline.empty();
  const bool compares = !options.baseline.empty() && !options.update_baseline;
  Report baseline =
      compares ? scan_with_progress({{options.baseline}}, for_old_side(scan)) : Report();
  if (!baseline.errors.empty() && !llvm::sys::fs::exists(options.baseline))
    baseline.errors.front().message += "; --update-baseline writes it";
  scan.pressure.search_scratch =
      has_budget(&Budgets::max_loop_spills, options.budgets, scan.config);
  if (has_budget(&Budgets::max_lds_ways, options.budgets, scan.config))
    scan.pressure.memory = MemoryDepth::costs;
  Report report = scan_for_gate(options, scan, compares ? &baseline : nullptr);
  // What was skipped may have held the very kernel that fails.
  for (std::vector<Error>* unread : {&report.skipped, &baseline.errors, &baseline.skipped})
    llvm::append_range(report.errors, *unread);
  report.skipped.clear();

  BaselineRules rules = options.baseline_rules;
  rules.ignored_advice = scan.ignored_advice;
  const CheckResult result =
      check(report, scan.config, options.budgets, compares ? &baseline : nullptr, rules);
  if (options.update_baseline && report.errors.empty()) update_baseline(options, scan, report);

  const bool was_read = write_output(options, [&](const Output& output) {
    if (output.format != Format::html) return write_check(output, report, result);
    html::write_check(output, origin_of(options, scan), report, result);
  });
  say_problems(report);
  if (!report.errors.empty()) return Exit::unreadable;
  if (!was_read || !options.output_path.empty() || options.format != Format::table)
    say_outcome(result);
  return result.findings.empty() ? Exit::done : Exit::findings;
}

}  // namespace gfxocc::cli
