#pragma once

#include "debug/source_files.hpp"
#include "gfxocc/kernel.hpp"
#include "gfxocc/source.hpp"

namespace gfxocc::machine {

/// The lines that the kernel's `pressure` and any `spill_code` name.
QuotedLines quote_lines(SourceFiles& files, const Kernel& kernel);

}  // namespace gfxocc::machine
