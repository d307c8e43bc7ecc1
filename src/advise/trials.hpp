// Choosing among the builds of a kernel with other settings.
#pragma once

#include "advise/subject.hpp"
#include "model/spill_weight.hpp"

namespace gfxocc::advising {

enum class Lever : std::uint8_t { source, scheduler };

/// SGPRs in lanes come and go with any change, and decide nothing.
SpillWeight vector_spills(const Kernel& kernel);

/// Whether the build at least halves the worst kind of spill.
bool halves_spills(const Subject& s, const Trial& trial);

/// By lighter spills, and then by more waves.
bool is_better(const Trial& one, const Trial& other);

/// Null unless one halves the spills.
const Trial* best_against_spills(const Subject& s, Lever lever);

/// Null unless one gives waves that are worth having, with no more spills.
const Trial* best_for_waves(const Subject& s, Lever lever);

/// The trial's settings, without a minimum of waves where that made no difference.
SourceChange least_change(const Subject& s, const Trial& trial);

/// Makes `advice` say what the build gave.
void take_outcome(const Subject& s, const Trial& trial, Advice& advice);

/// Likewise, and that the scheduler's strategy did it.
void take_strategy(const Subject& s, const Trial& trial, Advice& advice);

}  // namespace gfxocc::advising
