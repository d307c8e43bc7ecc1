#pragma once

#include "advise/subject.hpp"

namespace gfxocc::advising {

/// Sets the kernel's `advice` and `assessment`. Of an earlier assessment it keeps what the scan
/// gave.
void assess(Kernel& kernel, CodeFacts& code, std::span<const Trial> trials = {},
            Reach reach = Reach::worthwhile);

}  // namespace gfxocc::advising
