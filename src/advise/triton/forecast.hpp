// What Triton would make of a kernel with other options, where it is not at hand to say.
#pragma once

#include "advise/triton/tuning.hpp"

namespace gfxocc::advising::triton {

struct Forecast {
  int needed = 0;  ///< VGPRs.
  int cap = 0;
  ByteCount lds_bytes = 0;
  std::optional<double> waves_per_simd;  ///< 0 if it could not launch.
};

/// For a kernel that needs `demand` VGPRs now.
Forecast forecast(const Tuning& t, const SourceChange& change, int demand);

/// Whether a product would then have too few tiles for its warps, so that some compute the same.
bool repeats_matrix_work(const Tuning& t, const SourceChange& change);

}  // namespace gfxocc::advising::triton
