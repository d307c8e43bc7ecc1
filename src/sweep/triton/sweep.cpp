#include "sweep/triton/sweep.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "model/triton.hpp"
#include "support/input_error.hpp"
#include "support/json_input.hpp"
#include "sweep/triton/rebuild.hpp"

namespace gfxocc::triton {
namespace {

/// Throws InputError if the path cannot be read.
Kernel only_entry(const std::string& path, const ScanOptions& options) {
  ScanOptions reading = options;
  reading.progress = nullptr;
  reading.stream = nullptr;
  reading.keep_code = reading.pressure.search_scratch = true;
  Report report = scan({{path}}, reading);
  if (report.kernels.empty() && !report.errors.empty()) fail("{}", report.errors.front().message);
  if (report.kernels.size() > 1)
    throw UsageError(
        formatted("{} holds {} kernels, and a sweep takes one entry of Triton's cache, "
                  "such as {}",
                  path, report.kernels.size(), report.kernels.front().file.view()));
  if (report.kernels.empty() || !report.kernels.front().triton)
    throw UsageError(formatted("{} is no entry of Triton's cache, which --triton needs", path));
  return std::move(report.kernels.front());
}

/// Triton ignores an option that it does not know, and every variant would be the same.
void check_options(const std::vector<Axis>& axes, const TritonBuild& entry) {
  const JsonObject metadata = JsonObject::parse(entry.file(".json").value_or("{}"));
  const bool has_fixed_layouts = entry.program().value_or(TritonProgram()).has_fixed_layouts;
  for (const Axis& axis : axes) {
    // The JSON also has results, and the variables of the environment.
    const bool is_result = llvm::is_contained<std::string_view>(
        {"hash", "target", "arch", "warp_size", "shared", "name", "triton_version"}, axis.name);
    if (!metadata.has(axis.name.c_str()) || is_result || llvm::any_of(axis.name, llvm::isUpper))
      throw UsageError(formatted(
          "--set {}: this entry has no such option. Triton has num_warps, num_stages, "
          "waves_per_eu, matrix_instr_nonkdim and kpack, among others. A constexpr is folded into "
          "the entry, so to vary one, sweep your script with TRITON_CACHE_DIR={{out}}",
          axis.name));
    if (has_fixed_layouts && axis.name == "num_warps")
      throw UsageError("--set num_warps: the layouts of a Gluon kernel fix its warps");
  }
}

Rebuild rebuild_for(const Variant& variant) {
  Rebuild rebuild;
  for (const auto& [name, text] : variant.settings) {
    if (int number = 0; llvm::to_integer(text, number, 10))
      rebuild.options[name] = number;
    else
      rebuild.options[name] = text;
  }
  return rebuild;
}

}  // namespace

Variant build_variants(const SweepPlan& plan, std::span<Variant> variants,
                       const ScanOptions& options) {
  Variant real{.kind = VariantKind::real};
  try {
    real.kernels = {only_entry(plan.triton_entry, options)};
    real.standings.resize(1);
    check_options(plan.axes, *real.kernels.front().triton);
  } catch (const InputError& error) {
    for (Variant& variant : variants) variant.error = error.what();
    return real;
  }
  EntryBuilds entry{&real.kernels.front()};
  std::ranges::transform(variants, std::back_inserter(entry.rebuilds), rebuild_for);
  rebuild(plan.triton_python, {&entry, 1}, options);
  for (auto [variant, each] : llvm::zip_equal(variants, entry.rebuilds)) {
    if (!each.built) {
      variant.error = entry.refusal.value_or(each.failure);
      continue;
    }
    // It would only repeat the settings, and keep equal results apart.
    each.built->variant = {};
    variant.kernels = {std::move(*each.built)};
    variant.standings.resize(1);
  }
  return real;
}

}  // namespace gfxocc::triton
