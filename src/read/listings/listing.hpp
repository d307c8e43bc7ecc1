// Assembly, and LLVM IR, which is compiled to it.
#pragma once

#include "read/part.hpp"

namespace gfxocc {

bool is_listing(const Part& part);
void open_listing(const Part& part, Contents& contents);

bool is_textual_ir(const Part& part);
/// Text or bitcode.
void open_ir(const Part& part, Contents& contents);

}  // namespace gfxocc
