// Triton's users cannot pad an array or bound a workgroup. They choose options, block sizes and
// alignments. So the general rules find the faults, and this folder chooses the remedies.
#pragma once

#include "advise/rules.hpp"

namespace gfxocc::advising::triton {

/// The remedy for late loads where no option of the launch sets the stages.
inline constexpr const char* staged_loop =
    "Write the loop with tl.range(..., num_stages=2), which loads a trip ahead.";

/// In place of `find_faults`. The subject's trials are Triton's builds, with the unchanged one.
Pieces advise(const Subject& s);

/// The builds from which `advise` would choose.
std::vector<SourceChange> changes_to_try(const Subject& s);

/// The keyword arguments of a launch that make the change.
std::string spelling_of(const Unit& unit, const SourceChange& change);

}  // namespace gfxocc::advising::triton
