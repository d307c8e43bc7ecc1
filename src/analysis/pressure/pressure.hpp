#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// The live registers of a kernel, and which lines hold them.
Pressure measure_pressure(KernelCode& code);

Calling calling_of(const CallTree& calls);

void note_lack_of_lines(KernelCode& code);

}  // namespace gfxocc::machine
