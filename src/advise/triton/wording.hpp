// A change of options, as advice.
#pragma once

#include "advise/triton/forecast.hpp"

namespace gfxocc::advising::triton {

/// Keeps what `advice` says of the fault, and gives it a remedy that only an edit by hand applies.
void offer_by_hand(std::string remedy, Advice& advice);

/// Likewise with options, and with what they are expected to give.
void offer_estimate(const Tuning& t, const SourceChange& change, const Forecast& then,
                    Advice& advice);

/// Likewise with what Triton made of them.
void offer_build(const Tuning& t, const Trial& trial, Advice& advice);

/// "smaller blocks", with the stages where they can be lowered.
std::string smaller_blocks(const Tuning& t);

}  // namespace gfxocc::advising::triton
