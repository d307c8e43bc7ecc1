#pragma once

#include <span>

#include "gfxocc/sweep.hpp"

namespace gfxocc::triton {

/// Builds `plan.triton_entry` with the settings of each variant as Triton's options. Returns the
/// entry itself, to compare with. Throws UsageError.
Variant build_variants(const SweepPlan& plan, std::span<Variant> variants,
                       const ScanOptions& options);

}  // namespace gfxocc::triton
