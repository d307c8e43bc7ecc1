#pragma once

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gfxocc/diff.hpp"
#include "gfxocc/output.hpp"
#include "gfxocc/scan.hpp"

namespace gfxocc {

/// Each target defines this.
void fuzz(std::string_view bytes);

/// With no child process to hand listings to, and small limits, so that every run is quick.
inline ScanOptions fuzzing_options() {
  return {.jobs = 1, .limits = {.unpacked = 16 << 20}, .worker = {.executable = "no-such-program"}};
}

/// For what is read only from files. scripts/fuzz gives the run a temporary folder of its own.
inline std::string written_to_file(std::string_view bytes) {
  static const std::string path = [] {
    llvm::SmallString<128> unique;
    llvm::sys::fs::createUniquePath("gfxocc-%%%%%%%%", unique, /*MakeAbsolute=*/true);
    return unique.str().str();
  }();
  std::ignore = llvm::sys::fs::remove(path);  // Overwriting would make some file systems flush.
  std::error_code error;
  llvm::raw_fd_ostream(path, error) << bytes;
  return path;
}

/// What profiles and settings are applied to.
inline Input known_kernel() {
  return {"known", R"({"schema": 1, "kernels": [
      {"name": "_Z1kIiEvv", "target": "gfx942", "total_vgprs": 70, "sgprs": 20, "lds_bytes": 0}]})"};
}

/// A law: saved as JSON and read again, every kernel is there and has the same answer.
inline void require_lossless_json(const std::vector<Kernel>& kernels) {
  std::string json;
  write_report({.format = Format::json, .write = [&](auto text) { json += text; }, .jobs = 1},
               {.kernels = kernels});
  const auto workgroups = [](const Kernel& kernel) {
    return kernel.occupancy ? kernel.occupancy->workgroups : -1;
  };
  if (!std::ranges::equal(kernels, scan({{"saved", json}}, fuzzing_options()).kernels, {},
                          workgroups, workgroups))
    llvm::report_fatal_error(llvm::Twine("this does not read back as it was saved: ") + json);
}

/// Whatever a reader lets through must also survive the model, a comparison and the renderers.
inline void use(const Report& report) {
  if (report.kernels.empty()) return;
  require_lossless_json(report.kernels);
  Output output{.write = [](std::string_view) {}, .columns = 80, .abridge = true, .jobs = 1};
  write_report(output, report);
  write_explanations(output, report);
  write_pressure(output, report);
  output.format = Format::markdown;
  write_diff(output, report, diff(std::span(report.kernels).first(1), report.kernels));
  output.format = Format::csv;
  write_pressure(output, report);
}

}  // namespace gfxocc

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gfxocc::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
