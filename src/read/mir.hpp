// LLVM's machine IR, as `llc -stop-after` writes it.
#pragma once

#include "read/part.hpp"

namespace gfxocc {

bool is_mir(const Part& part);

void open_or_refuse_mir(const Part& part, Contents& contents);

}  // namespace gfxocc
