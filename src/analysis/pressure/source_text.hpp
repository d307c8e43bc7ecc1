#pragma once

#include "debug/source_files.hpp"
#include "gfxocc/kernel.hpp"
#include "gfxocc/source.hpp"

namespace gfxocc::machine {

/// The lines that the kernel's `pressure`, `spill_code` and `cycles` name, as far as it has them.
QuotedLines quote_lines(SourceFiles& files, const Kernel& kernel);

}  // namespace gfxocc::machine
