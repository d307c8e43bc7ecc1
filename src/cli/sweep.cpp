#include "render/sweep.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/kernel_lists.hpp"
#include "cli/page.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

std::vector<Variant> variants_of(const Options& options) {
  ProgressLine progress("Compiled variant");
  ScanOptions scan = configured(options);
  scan.progress = progress.callback();
  SweepPlan plan{.command = options.compiler_command,
                 .axes = options.axes,
                 .waves = options.waves,
                 .bounds = options.bounds,
                 .triton_python = options.triton_python};
  const bool has_one_file = options.inputs.size() == 1 && plan.command.empty();
  if (!plan.triton_python.empty()) {
    if (!has_one_file || (plan.axes.empty() && plan.waves.empty()))
      throw UsageError("a sweep with Triton is `ENTRY --triton PYTHON --set num_warps=4,8 ...`");
    plan.triton_entry = options.inputs.front().path;
  } else if (has_one_file && plan.axes.empty() && !plan.waves.empty()) {
    plan.ir_path = options.inputs.front().path;
  } else if (plan.command.empty() || !options.inputs.empty()) {
    throw UsageError(
        "a sweep is either `[--set NAME=A,B] [--waves 1..8] [--bound 256,512] -- COMMAND...`, "
        "`FILE.ll --waves 1..8` or `ENTRY --triton PYTHON --set num_warps=4,8`");
  }
  return sweep(plan, scan);
}

}  // namespace

Exit run_sweep(const Options& options) {
  const std::vector<Variant> variants = variants_of(options);
  write_output(options, [&](const Output& output) {
    if (output.format != Format::html) return write_sweep(output, variants);
    html::write_sweep(output, origin_of(options), variants);
  });
  if (std::ranges::any_of(variants, [](const Variant& variant) {
        return variant.kind == VariantKind::tried && !variant.kernels.empty();
      }))
    return Exit::done;
  const std::string source =
      options.inputs.empty() ? options.compiler_command.front() : options.inputs.front().path;
  say("error",
      formatted("{}: no variant gave a kernel: {}", source, variants.front().error.value_or("")));
  return Exit::unreadable;
}

}  // namespace gfxocc::cli
