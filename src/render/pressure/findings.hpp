#pragma once

#include "gfxocc/kernel.hpp"
#include "render/page.hpp"

namespace gfxocc {

/// One kernel's pressure in full.
void write_findings(Page& page, const Kernel& kernel);

}  // namespace gfxocc
