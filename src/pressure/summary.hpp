#pragma once

#include "pressure/profile.hpp"

namespace gfxocc::pressure {

/// What is kept of a profile. The kernel must have been analysed.
Pressure summarise(Profile profile, const Kernel& kernel, SourceFiles& files,
                   const PressureOptions& options);

}  // namespace gfxocc::pressure
