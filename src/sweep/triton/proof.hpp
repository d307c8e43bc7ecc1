// Advice for Triton's cache whose options were tried with the user's own Triton.
#pragma once

#include <string>

#include "gfxocc/scan.hpp"

namespace gfxocc::triton {

/// Replaces the advice of the kernels from a cache, which must have kept their code. Where the
/// Triton of `python` cannot build one, a warning says why and its advice stays as it is.
void prove_advice(const std::string& python, const ScanOptions& options, Report& report);

}  // namespace gfxocc::triton
