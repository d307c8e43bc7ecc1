#pragma once

#include "gfxocc/report.hpp"
#include "read/profiles/code_profile.hpp"

namespace gfxocc {

/// Gives each kernel that carries its code what the profile measured of it, and puts those kernels
/// first unless launches have ranked them. A profile of other code becomes an error. That none of
/// its kernels is there is only a warning if the report `is_selection` of the inputs.
void attach_measured_code(const CodeProfile& profile, bool is_selection, Report& report);

}  // namespace gfxocc
