#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "gfxocc/diff.hpp"
#include "gfxocc/output.hpp"
#include "gfxocc/scan.hpp"

namespace gfxocc {

/// Each target defines this.
void fuzz(std::string_view bytes);

/// Whatever a reader lets through must also survive the model, a comparison and the renderers.
inline void use(const Report& report) {
  diff(report.kernels, report.kernels);
  for (const Format format : {Format::table, Format::json, Format::csv}) {
    const Output output{.format = format,
                        .write = [](std::string_view) {},
                        .columns = 80,
                        .abridge = true,
                        .jobs = 1};
    write_report(output, report);
    if (format == Format::table) write_explanations(output, report);
  }
}

/// With no child process to hand listings to, and small limits, so that every run is quick.
inline ScanOptions fuzzing_options() {
  return {.jobs = 1, .limits = {.unpacked = 16 << 20}, .worker = {.executable = "no-such-program"}};
}

}  // namespace gfxocc

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  gfxocc::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
