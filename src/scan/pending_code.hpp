// What the analyses find depends on the launch, which traces give only once every input has been
// read; nor is it known before then which kernels come first. So the analyses can wait, and each
// kernel then carries its code along, as `Kernel::code`.
#pragma once

#include "gfxocc/scan.hpp"

namespace gfxocc {

/// Analyses the kernels that carry code. Those whose code turns out to be damaged give way to an
/// error.
void analyse_pending_code(Report& report, const ScanOptions& options);

}  // namespace gfxocc
