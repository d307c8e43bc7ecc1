// Each takes the general rules' pieces about one fault, and puts Triton's remedy in their place.
#pragma once

#include "advise/triton/wording.hpp"

namespace gfxocc::advising::triton {

void cure_launch(Tuning& t, Pieces& pieces);
void cure_spills(Tuning& t, Pieces& pieces);
void cure_narrow_access(Tuning& t, Pieces& pieces);
void cure_late_loads(Tuning& t, Pieces& pieces);
void cure_conflicts(Tuning& t, Pieces& pieces);
void cure_few_waves(Tuning& t, Pieces& pieces);

/// Whether spills are to be cured first. Their cure changes the registers, and with them all that
/// another option would give.
bool has_spills_to_cure(const Pieces& pieces);

}  // namespace gfxocc::advising::triton
