// The results of `pressure`.
#pragma once

#include "gfxocc/report.hpp"
#include "render/output.hpp"

namespace gfxocc {

/// The points that a curve needs to be drawn as text.
inline constexpr int text_curve_points = 64;

}  // namespace gfxocc
