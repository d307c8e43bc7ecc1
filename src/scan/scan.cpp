#include "gfxocc/scan.hpp"

#include "gfxocc/analysis.hpp"
#include "read/walk.hpp"
#include "scan/demangler.hpp"
#include "scan/selection.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

void check(const ScanOptions& options) {
  if (options.workgroup_size && (options.workgroup_size < 1 || options.workgroup_size > (1 << 20)))
    throw UsageError(formatted("{} is not a workgroup size", *options.workgroup_size));
  if (options.dynamic_lds_bytes &&
      (options.dynamic_lds_bytes < 0 || options.dynamic_lds_bytes > INT32_MAX))
    throw UsageError(
        formatted("{} bytes is not a size of dynamic LDS", *options.dynamic_lds_bytes));
}

void apply_launch_options(const ScanOptions& options, Kernel& kernel) {
  if (options.workgroup_size)
    kernel.offer_workgroup_size(*options.workgroup_size, SizeSource::option);
  if (options.dynamic_lds_bytes) kernel.dynamic_lds_bytes = options.dynamic_lds_bytes;
}

void warn_of_unknown_targets(Report& report) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Kernel& kernel : report.kernels)
    if (kernel.compiled_for == nullptr &&
        seen.emplace(kernel.file.view(), kernel.target.view()).second)
      report.warnings.push_back(formatted("{}: {}{}{}", kernel.file.view(), kernel.target.view(),
                                          kernel.target ? ": " : "", notes(kernel).front().text));
}

}  // namespace

std::string_view version() { return GFXOCC_VERSION; }

Report scan(const std::vector<Input>& inputs, const ScanOptions& options) {
  check(options);
  Selection selection(options);
  Demangler demangler;
  const ReadOptions read_options{.limits = options.limits,
                                 .worker = options.worker,
                                 .devices = selection.devices(),
                                 .waves_per_eu = options.waves_per_eu,
                                 .functions_suffice = options.functions_suffice};

  const auto refine = [&](const Place& /*place*/, Contents& contents) {
    for (Kernel& kernel : contents.kernels) demangler.demangle(kernel.name, kernel.demangled);
    selection.apply(contents.kernels);
    if (contents.functions) selection.apply(*contents.functions);
    for (Kernel& kernel : contents.kernels) {
      apply_launch_options(options, kernel);
      analyse(kernel, options.llvm);
    }
  };
  Report report = walk(inputs, read_options, options.jobs, refine, options.progress);

  if (const auto reason = selection.why_nothing_is_left())
    report.errors.push_back({inputs.size() == 1 ? Text(inputs.front().path) : Text(), {}, *reason});
  warn_of_unknown_targets(report);
  return report;
}

}  // namespace gfxocc
