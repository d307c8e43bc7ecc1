#include "sweep/user_compiler.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <re2/re2.h>

#include "support/bytes.hpp"
#include "sweep/build_folder.hpp"
#include "sweep/bundled_ir.hpp"
#include "sweep/command_line.hpp"

namespace gfxocc {
namespace {

std::string attribute_table(const std::vector<ForcedAttribute>& attributes) {
  std::string table;
  for (const auto& [kernel, name, value] : attributes)
    table += formatted("{},{}={}\n", kernel, name, value);
  return table;
}

/// The folder will be gone, so its files become members of the build.
void name_after(const std::string& label, const BuildFolder& folder, Report& report) {
  const Text name = label;
  const auto rename = [&](auto& found) {
    llvm::StringRef file = found.file.view();
    if (!file.consume_front(folder.outputs())) return;
    if (file.consume_front("/out") && file.consume_front("/"))
      found.member =
          found.member ? formatted("{}!{}", file.str(), found.member.view()) : file.str();
    found.file = name;
  };
  std::ranges::for_each(report.kernels, rename);
  if (report.functions) std::ranges::for_each(*report.functions, rename);
  for (std::vector<Error>* errors : {&report.errors, &report.skipped})
    for (Error& error : *errors) {
      rename(error);
      error.message = folder.without_paths(error.message, label);
    }
  for (std::string& warning : report.warnings) warning = folder.without_paths(warning, label);
}

/// A binary does not keep a minimum of waves, but the compiler warns of one that it missed.
void take_missed_minimums(re2::StringPiece log, std::vector<Kernel>& kernels) {
  static const RE2 warning(R"('amdgpu-waves-per-eu' in '([^'\n]+)': desired occupancy was (\d+))");
  llvm::StringMap<int> minimums;
  std::string name;
  for (int waves = 0; RE2::FindAndConsume(&log, warning, &name, &waves);) minimums[name] = waves;
  for (Kernel& kernel : kernels)
    if (const int waves = minimums.lookup(kernel.name.view())) kernel.min_waves_per_eu = waves;
}

bool is_all_unselected(const std::string& path, const ScanOptions& options) {
  if (options.kernel.empty() && options.exclude.empty() && options.targets.empty()) return false;
  const ScanOptions everything{.jobs = 1, .limits = options.limits, .worker = options.worker};
  Report all = scan({{path}}, everything);
  if (all.kernels.empty()) all = scan_bundled_ir(path, everything).value_or(Report());
  return !all.kernels.empty() && all.errors.empty();
}

Report scan_outputs(const BuildFolder& folder, const std::string& label,
                    const ScanOptions& options) {
  namespace fs = llvm::sys::fs;
  // A command may have added to the name, as in {out}.o.
  const std::string path = fs::exists(folder.output()) ? folder.output() : folder.outputs();
  std::error_code error;
  if (fs::is_directory(path) && fs::directory_iterator(path, error) == fs::directory_iterator())
    fail("the command wrote no file to {}", output_placeholder);
  Report report = scan({{path}}, options);
  if (report.kernels.empty())
    if (std::optional<Report> estimate = scan_bundled_ir(path, options))
      report = std::move(*estimate);
  name_after(label, folder, report);
  if (report.kernels.empty() && !report.errors.empty() && is_all_unselected(path, options))
    throw NothingSelected(report.errors.back().message);
  take_missed_minimums(Bytes::map_file(folder.log()).view(), report.kernels);
  return report;
}

/// Under `-fgpu-rdc` the name of a `static` kernel ends in a hash of the compiler's whole command,
/// and so differs in every build folder. This cuts it off, unless two kernels would then have one
/// name, and returns the whole names by the cut ones.
llvm::StringMap<std::string> cut_hashes(std::vector<Kernel>& kernels) {
  static const RE2 hash(R"(\.intern\.\w+| \(\.intern\.\w+\))");
  const auto cut = [](std::string_view name) {
    std::string text(name);
    RE2::Replace(&text, hash, "");
    return text;
  };
  llvm::StringMap<std::set<std::string>> namesakes;
  for (const Kernel& kernel : kernels) namesakes[cut(kernel.name.view())].insert(kernel.name.str());
  llvm::StringMap<std::string> whole_names;
  for (Kernel& kernel : kernels) {
    const std::string name = cut(kernel.name.view());
    if (name == kernel.name.view() || namesakes[name].size() > 1) continue;
    whole_names[name] = kernel.name.str();
    if (kernel.code && !kernel.entry) kernel.entry = kernel.name;  // Its code is found by that.
    kernel.name = name;
    kernel.demangled = cut(kernel.demangled.view());
  }
  return whole_names;
}

Report build_in(BuildFolder& folder, const UserBuild& build, const ScanOptions& options) {
  const Invocation invocation = redirected(build, folder.output(), folder.input());
  try {
    folder.run(invocation, attribute_table(build.attributes), options.worker);
  } catch (const InputError& error) {
    const llvm::StringRef message = error.what();
    const bool is_about_flag = message.contains("forceattrs") || message.contains("-mllvm");
    if (build.attributes.empty() || !is_about_flag) throw;
    throw FlagRefused(
        formatted("the compiler does not take -mllvm -forceattrs-csv-path, with which gfxocc sets "
                  "attributes; clang does from version 19 on ({})",
                  message.str()));
  }
  ScanOptions reading = options;
  reading.stream = nullptr;
  reading.progress = nullptr;
  if (!build.directory.empty()) reading.pressure.source_dirs.push_back(build.directory);
  return scan_outputs(folder, build.label.empty() ? invocation.source : build.label, reading);
}

}  // namespace

Report build_and_scan(const UserBuild& build, const ScanOptions& options) {
  BuildFolder folder;
  Report report = build_in(folder, build, options);
  const llvm::StringMap<std::string> whole_names = cut_hashes(report.kernels);
  UserBuild renamed = build;
  bool has_missed = false;
  for (ForcedAttribute& attribute : renamed.attributes)
    if (const auto whole = whole_names.find(attribute.kernel); whole != whole_names.end()) {
      attribute.kernel = whole->second;
      has_missed = true;
    }
  if (!has_missed) return report;
  // In the same folder the command is the same, and so are the hashes.
  report = build_in(folder, renamed, options);
  cut_hashes(report.kernels);
  return report;
}

}  // namespace gfxocc
