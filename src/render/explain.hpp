#pragma once

#include "gfxocc/kernel.hpp"
#include "render/page.hpp"

namespace gfxocc {

/// One kernel of `write_explanations`.
void write_explanation(Page& page, const Kernel& kernel);

}  // namespace gfxocc
