#pragma once

#include <vector>

#include "gfxocc/pressure.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// The points that a curve needs to be drawn as text.
inline constexpr int text_curve_points = 64;

/// Live vector registers along the code, with loops and spills marked below.
std::vector<Shown> curve_picture(const Pressure& pressure);

/// Each instruction with its counts, under the source line that it is from.
std::vector<Shown> annotated_listing(const Kernel& kernel);

}  // namespace gfxocc
