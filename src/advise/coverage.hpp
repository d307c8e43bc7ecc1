// What the rules could not judge, so that silence is not taken for a pass.
#pragma once

#include "advise/subject.hpp"
#include "gfxocc/assessment.hpp"
#include "gfxocc/memory.hpp"

namespace gfxocc {

namespace advising {

/// Only what bears on the hot code.
std::vector<Gap> find_gaps(const Subject& s);

}  // namespace advising

/// The memory accesses, hot or not, whose cost is not known.
std::optional<std::string> what_advice_misses(const Memory& memory);

/// Sentences on what a kernel's advice rests on: its gaps, and then what was assumed.
std::vector<std::string> caveats_of(const Kernel& kernel);

}  // namespace gfxocc
