// The objects of `-fgpu-rdc -c` and OpenMP hold bitcode, which a scan refuses, since the linked
// program is what runs. In a trial build there is no such program, so the bitcode is compiled here.
#pragma once

#include <optional>
#include <string>

#include "gfxocc/scan.hpp"

namespace gfxocc {

/// The kernels that the built-in LLVM makes of the bitcode inside a file or folder; absent if there
/// is no bitcode. Throws InputError.
std::optional<Report> scan_bundled_ir(const std::string& path, const ScanOptions& options);

}  // namespace gfxocc
