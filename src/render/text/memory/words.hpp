#pragma once

#include <string>

#include "gfxocc/memory.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// Its line, or else its address.
std::string place_of(const MemoryInstruction& access);

/// What goes before a figure that is not exact: "≤" or "~".
std::string_view mark_of(const MemoryInstruction& access);

/// "32-way", "up to 2-way", "misaligned" or "none". The cost must be known.
Shown ways_of(const LdsAccess& access);

/// "3 exact, 1 bounded, 0 unknown".
std::string describe(const Coverage& coverage);

/// A sentence on an access that has a conflict or is misaligned.
std::string describe_conflict(const LdsAccess& access);

std::string describe(const Cure& cure, const Kernel& kernel);

}  // namespace gfxocc
