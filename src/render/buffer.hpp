#pragma once

#include <llvm/ADT/SmallString.h>

namespace gfxocc {

/// Text that is being written. Unlike those of `std::string`, its appends are inlined.
using Buffer = llvm::SmallString<0>;

}  // namespace gfxocc
