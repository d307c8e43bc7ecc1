#pragma once

#include "analysis/spills/demand.hpp"

namespace gfxocc::machine {

/// Absent without spills.
std::optional<WorstSpills> worst_spills(KernelCode& code, const RegisterDemand& demand,
                                        const DemandPeak& peak);

}  // namespace gfxocc::machine
