// Remarks and saved scans, and the same bytes as a profile and as gfxocc.toml.
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include "gfxocc/check.hpp"
#include "harness.hpp"

namespace {

/// Those two are read from files. scripts/fuzz gives the run a temporary folder of its own.
std::string written_to_file(std::string_view bytes) {
  static const std::string path = [] {
    llvm::SmallString<128> unique;
    llvm::sys::fs::createUniquePath("gfxocc-%%%%%%%%", unique, /*MakeAbsolute=*/true);
    return unique.str().str();
  }();
  std::error_code error;
  llvm::raw_fd_ostream(path, error) << bytes;
  return path;
}

constexpr std::string_view known_kernel = R"({"schema": 1, "kernels": [
    {"name": "_Z1kIiEvv", "target": "gfx942", "total_vgprs": 70, "sgprs": 20, "lds_bytes": 0}]})";

}  // namespace

void gfxocc::fuzz(std::string_view bytes) {
  ScanOptions options = fuzzing_options();
  options.targets = {"MI300X"};
  options.traces = {written_to_file(bytes)};
  try {
    options.config = load_config(options.traces.front());
  } catch (const UsageError&) {
    options.config = {};
  }
  Report report = scan({{"input", bytes}, {"known", known_kernel}}, options);
  use(report);
  report.idle_entries.clear();
  check(report, options.config, {}, nullptr);
}
