#pragma once

#include "gfxocc/kernel.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// One kernel of `write_cycles`.
void write_trip(Page& page, const Kernel& kernel);

}  // namespace gfxocc
