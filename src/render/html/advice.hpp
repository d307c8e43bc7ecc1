#pragma once

#include "gfxocc/advise.hpp"
#include "render/buffer.hpp"

namespace gfxocc::html {

/// As a JSON list, with each piece's sentences apart.
void append_advice(std::span<const Advice> pieces, Buffer& out);

/// Sentences on what an advised kernel's silence means, and on what was not judged.
void append_remarks(const Kernel& kernel, Buffer& out);

}  // namespace gfxocc::html
