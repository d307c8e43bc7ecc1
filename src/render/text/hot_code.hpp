#pragma once

#include "gfxocc/kernel.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// How the faults and the hot code of a kernel changed. Empty unless both sides have a digest.
Facts hot_code_facts(const Kernel& before, const Kernel& after);

}  // namespace gfxocc
