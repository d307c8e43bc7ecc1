// Which kernels matter is known only once all have been read, and a library's code is too large to
// keep or to analyse on the chance. So those few are read a second time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gfxocc/scan.hpp"

namespace gfxocc {

/// Whether a kernel was read from one of these inputs, and can be again. One from a saved scan
/// names the file that was scanned then.
bool can_reread(const Kernel& kernel, std::span<const Input> inputs);

/// Calls `take` with the place of each kernel that can be read again, and with that kernel as it
/// has the analyses of `options.pressure`. The inputs and the other options must be those that gave
/// it.
void reread(std::span<const Kernel* const> kernels, std::span<const Input> inputs,
            ScanOptions options, const std::function<void(std::size_t, const Kernel&)>& take);

/// The same as a list, in which a kernel is absent if it is null or cannot be read again.
std::vector<std::optional<Kernel>> reread(std::span<const Kernel* const> kernels,
                                          std::span<const Input> inputs, ScanOptions options);

/// The same for kernels that hold on to their code, as those of a build do whose files are gone.
/// Each keeps its advice, which may have been proved.
std::vector<std::optional<Kernel>> reread_kept_code(std::span<const Kernel* const> kernels,
                                                    ScanOptions options);

}  // namespace gfxocc
