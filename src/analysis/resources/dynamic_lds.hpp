#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// Whether the code of a kernel that declares no LDS, or of what it calls, shows that it needs
/// some.
bool needs_lds(KernelCode& code);

/// Whether a kernel that declares `end` bytes of LDS counts some address from there.
bool addresses_lds_from(KernelCode& code, std::uint32_t end);

}  // namespace gfxocc::machine
