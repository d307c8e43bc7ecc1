#include "read/logs/profile_folder.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <iterator>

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

}  // namespace

std::vector<std::string> profiles_at(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (path == "-" || !fs::is_directory(path, error)) return {path};
  std::vector<fs::path> entries;
  for (fs::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error))
    entries.push_back(entry->path());
  // The reader then says why the folder cannot be opened.
  if (error) return {path};
  std::ranges::sort(entries);

  std::vector<std::string> files;
  for (const char* pattern : profile_names) {
    const RE2 name(pattern, RE2::Latin1);
    for (const fs::path& entry : entries)
      if (RE2::FullMatch(entry.filename().string(), name)) files.push_back(entry.string());
    if (!files.empty()) return files;
  }
  for (const fs::path& entry : entries)
    if (fs::is_directory(fs::symlink_status(entry, error)))
      std::ranges::move(profiles_at(entry.string()), std::back_inserter(files));
  return files;
}

}  // namespace gfxocc
