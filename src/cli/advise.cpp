#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_lists.hpp"
#include "cli/page.hpp"
#include "render/columns/advice.hpp"
#include "render/rules/explanation.hpp"
#include "sweep/proof.hpp"
#include "sweep/triton/proof.hpp"

namespace gfxocc::cli {
namespace {

std::vector<UserBuild> builds_of(const Options& options) {
  if (options.build_folder.empty()) return {{options.compiler_command}};
  std::vector<std::string> sources;
  sources.reserve(options.inputs.size());
  for (const Input& input : options.inputs) sources.push_back(input.path);
  return commands_for(options.build_folder, sources);
}

Report proved(const Options& options, ScanOptions scan) {
  const std::vector<UserBuild> builds = builds_of(options);
  ProgressLine progress("Finished build");
  scan.progress = progress.callback();
  return prove_advice(builds, scan);
}

/// Only the kernels that will be shown are built again.
Report proved_with_triton(const Options& options, ScanOptions scan) {
  scan.keep_code = true;
  Report report = scan_with_progress(options.inputs, scan);
  arrange(report.kernels, options.arrangement);
  ProgressLine progress("Finished build");
  scan.progress = progress.callback();
  triton::prove_advice(options.triton_python, scan, report);
  return report;
}

Exit explain_rule(const Options& options) {
  if (!options.inputs.empty() || !options.compiler_command.empty())
    throw UsageError("--explain describes a rule, and takes no input or command");
  if (!is_for_people(options.format)) throw UsageError("--explain writes text or markdown");
  write_output(options, [&](const Output& output) {
    write_rule(output, *advice_code_named(options.explained_rule));
  });
  return Exit::done;
}

}  // namespace

Exit run_advise(const Options& given) {
  if (!given.explained_rule.empty()) return explain_rule(given);
  Options options = given;
  options.scan.advise = true;
  const bool has_command = !options.compiler_command.empty();
  if (has_command == !options.inputs.empty() || (has_command && !options.build_folder.empty()))
    throw UsageError(
        "give advise exactly one of these: compiled files, `--` and then your compile command, or "
        "`-p BUILD` and source files");
  const bool has_compiler = has_command || !options.build_folder.empty();
  const bool has_triton = !options.triton_python.empty();
  if (has_compiler && has_triton)
    throw UsageError("--triton proves the advice for Triton's cache, so it takes no command or -p");
  if (!has_compiler && !has_triton)
    return list_kernels(options, write_advice, advice_view(options.all));

  const ScanOptions scan = configured(options);
  Report report = has_triton ? proved_with_triton(options, scan) : proved(options, scan);
  const bool has_kernels = !report.kernels.empty();
  arrange(report.kernels, options.arrangement);
  if (has_kernels || options.output_path.empty())
    write_output(options, [&](const Output& output) {
      if (output.format != Format::html) return write_advice(output, report);
      html::write_report(output, origin_of_kept_code(options, scan), report);
    });
  say_problems(report);
  return report.errors.empty() ? Exit::done : Exit::unreadable;
}

}  // namespace gfxocc::cli
