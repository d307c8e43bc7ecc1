#pragma once

#include "gfxocc/digest.hpp"
#include "render/columns/cell.hpp"

namespace gfxocc {

void append_hot_code(const HotCode& hot, Buffer& out);
void append_digest(const Digest& digest, Buffer& out);

}  // namespace gfxocc
