// A thread trace or PC samples hold their instructions, so they are an input by themselves.
#pragma once

#include "read/part.hpp"

namespace gfxocc {

/// In a folder such a file is passed over, since the code objects that it describes may lie there.
void open_code_profile(const Part& part, Contents& contents);

}  // namespace gfxocc
