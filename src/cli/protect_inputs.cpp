#include "cli/protect_inputs.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>

#include "cli/open_watch.hpp"
#include "debug/quotable.hpp"
#include "read/logs/profile_folder.hpp"
#include "read/saved_scan.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

namespace fs = std::filesystem;

fs::path resolved(const std::string& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

/// Also of a baseline that is yet to be written.
bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code error;
  return !one.empty() && (fs::equivalent(one, other, error) || resolved(one) == resolved(other));
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

std::vector<std::string> scanned_folders(const Options& options) {
  std::vector<std::string> folders{options.baseline};
  for (const Input& input : options.inputs) folders.push_back(input.path);
  std::erase_if(folders, std::not_fn(is_folder));
  return folders;
}

/// Whether a scan that came upon this file, in a folder or beside an input, would use it. An
/// earlier report is passed over, and may be replaced.
bool would_be_read(const std::string& path, const Options& options) {
  constexpr std::uintmax_t largest_settings = 1 << 20;
  std::error_code error;
  if (fs::path(path).extension() == ".json")
    return fs::file_size(path, error) < largest_settings &&
           json_file_at(path) == JsonFile::triton_settings;
  if (!options.scan.traces.empty() &&
      (path.ends_with("agent_info.csv") || path.ends_with("sysinfo.csv")))
    return true;
  if (scanned_folders(options).empty()) return false;
  const Report report = scan({{path}}, {.functions_suffice = true, .worker = options.scan.worker});
  return report.functions || (!report.kernels.empty() && report.kernels[0].file.view() == path);
}

/// Every file that the command line names for reading, but the baseline.
std::vector<std::string> named_inputs(const Options& options) {
  std::vector<std::string> named;
  for (const std::string& trace : options.scan.traces)
    std::ranges::move(profiles_at(trace), std::back_inserter(named));
  named.insert(named.end(), {options.config_path, find_config(".").value_or("")});
  for (const Input& input : options.inputs)
    named.push_back(input.path == "-" ? "/dev/stdin" : input.path);
  if (!options.build_folder.empty())
    named.insert(named.end(),
                 {options.build_folder, options.build_folder + "/compile_commands.json"});
  for (const std::string& word : options.compiler_command)
    if (std::string path = word.substr(word.starts_with('@') ? 1 : 0); llvm::sys::fs::exists(path))
      named.push_back(std::move(path));
  return named;
}

/// Throws if the option's `path` is one of `inputs`, or is source code.
void require_no_input(std::string_view option, const std::string& path,
                      const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs)
    if (is_same_file(input, path))
      throw UsageError(formatted("{} would overwrite the input {}", option, input));
  // A build that fails early has not opened its headers yet, and they are as dear.
  if (llvm::sys::fs::exists(path) && machine::has_source_extension(resolved(path).string()))
    throw UsageError(formatted("{} would overwrite the source file {}", option, path));
}

/// A watch cannot tell who opened a file, so it is kept from reports that a viewer may be polling,
/// wherever the checks before the run leave nothing to find.
bool may_be_read_unforeseen(const Options& options) {
  const std::string extension =
      llvm::StringRef(resolved(options.output_path).extension().string()).lower();
  return !options.compiler_command.empty() || !options.build_folder.empty() ||
         std::ranges::any_of(options.scan.traces, is_folder) ||
         !llvm::is_contained({".json", ".csv", ".md", ".html", ".htm", ".sarif"}, extension);
}

/// The scan of a folder opens an earlier report there once, to find that it holds no kernel.
std::ptrdiff_t harmless_opens(const Options& options) {
  const fs::path output = resolved(options.output_path);
  return std::ranges::count_if(scanned_folders(options), [&](const std::string& folder) {
    return !output.lexically_relative(resolved(folder)).string().starts_with("../");
  });
}

}  // namespace

void protect_inputs(Options& options) {
  std::vector<std::string> named = named_inputs(options);
  if (options.update_baseline && !options.baseline.empty() && !is_folder(options.baseline))
    require_no_input("--update-baseline", options.baseline, named);

  const std::string& output = options.output_path;
  std::error_code error;
  const bool is_file = fs::is_regular_file(output, error);
  if (output.empty() || (!is_file && fs::exists(output, error))) return;
  named.push_back(options.baseline);
  require_no_input("-o", output, named);
  if (!is_file) return;
  if (would_be_read(output, options))
    throw UsageError(formatted("-o would overwrite the input {}", output));
  if (!may_be_read_unforeseen(options)) return;
  options.before_replacing = [watch = std::make_shared<OpenWatch>(output),
                              harmless = harmless_opens(options), output] {
    if (watch->take_count() > harmless)
      throw UsageError(
          formatted("-o would overwrite {}, which was read during this run; name another file, or "
                    "delete this one first",
                    output));
  };
}

}  // namespace gfxocc::cli
