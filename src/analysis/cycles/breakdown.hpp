#pragma once

#include "analysis/cycles/ledger.hpp"
#include "gfxocc/cycles.hpp"

namespace gfxocc::machine {

/// Fills in the lists of `cycles`, whose `per_trip` must be set as far as it is known. `estimate`
/// is given beside a measured ledger.
void break_down(KernelCode& code, const Trip& trip, const Ledger& ledger, const Ledger* estimate,
                Cycles& cycles);

}  // namespace gfxocc::machine
