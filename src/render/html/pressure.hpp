#pragma once

#include <span>

#include "gfxocc/kernel.hpp"
#include "render/html/frame.hpp"

namespace gfxocc::html {

/// The field `pressure`: a kernel's curve, lines and spills, or a sentence on why it has none
/// although it was measured. It refers to `kernels`.
Field pressure_field(std::span<const Kernel> kernels);

}  // namespace gfxocc::html
