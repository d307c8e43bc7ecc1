#include "read/logs/profile_folder.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

namespace gfxocc {
namespace {

/// The best first. A database has the dynamic LDS that rocprofv3's CSV files may lack.
constexpr std::array profile_names{
    R"(pmc_perf\.csv)",                       // rocprof-compute's passes, joined
    R"((results_)?pmc_perf_0\.csv)",          // The first of them
    R"(.*_results\.db|.*\.rocpd)",            // rocprofv3
    R"(.*kernel_trace\.csv)",                 //
    R"(.*counter_collection(_trace)?\.csv)",  //
    R"(results(_[^.]*)?\.csv)",               // rocprof v1 and v2
};

namespace disk = std::filesystem;

/// Absent if the folder cannot be opened.
std::optional<std::vector<disk::path>> entries_of(const disk::path& folder) {
  std::error_code error;
  std::vector<disk::path> entries;
  for (disk::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    entries.push_back(entry->path());
  std::ranges::sort(entries);
  return error ? std::nullopt : std::optional(entries);
}

std::vector<std::string> best_of_dispatches(const std::vector<disk::path>& entries) {
  std::vector<std::string> files;
  for (const char* pattern : profile_names) {
    const RE2 name(pattern, RE2::Latin1);
    for (const disk::path& entry : entries)
      if (RE2::FullMatch(entry.filename().string(), name)) files.push_back(entry.string());
    if (!files.empty()) break;
  }
  return files;
}

/// A traced dispatch is both in stats_NAME.csv and in NAME/code.json.
bool is_profile_of_code(const disk::path& file) {
  const std::string name = file.filename().string();
  if (name.starts_with("stats_ui_output") && name.ends_with(".csv")) return true;
  const disk::path folder = file.parent_path();
  std::error_code error;
  return name == "code.json" &&
         !disk::exists(folder.parent_path() / ("stats_" + folder.filename().string() + ".csv"),
                       error);
}

void add_profiles(const disk::path& folder, bool needs_dispatches,
                  std::vector<std::string>& files) {
  const auto entries = entries_of(folder);
  if (!entries) {
    // The reader then says why the folder cannot be opened.
    if (needs_dispatches) files.push_back(folder.string());
    return;
  }
  if (needs_dispatches) {
    const std::vector<std::string> own = best_of_dispatches(*entries);
    files.insert(files.end(), own.begin(), own.end());
    needs_dispatches = own.empty();
  }
  std::error_code error;
  for (const disk::path& entry : *entries) {
    if (disk::is_directory(disk::symlink_status(entry, error)))
      add_profiles(entry, needs_dispatches, files);
    else if (is_profile_of_code(entry))
      files.push_back(entry.string());
  }
}

}  // namespace

std::vector<std::string> profiles_at(const std::string& path) {
  std::error_code error;
  if (path == "-" || !disk::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  add_profiles(path, /*needs_dispatches=*/true, files);
  // The folder of one dispatch was named, so the table beside it was not read.
  if (const disk::path own = disk::path(path) / "code.json";
      disk::exists(own, error) && !is_profile_of_code(own))
    files.push_back(own.string());
  return files;
}

}  // namespace gfxocc
