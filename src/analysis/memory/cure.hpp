#pragma once

#include <span>
#include <vector>

#include "analysis/kernel_code.hpp"
#include "analysis/memory/rows.hpp"

namespace gfxocc::machine {

/// For each array that has a conflict, the padding and the swizzle that do most for it, if any
/// does.
std::vector<Cure> find_cures(KernelCode& code, std::span<const TalliedAccess> accesses);

/// Where an address of the cure's array lies afterwards.
Word moved(Word address, const Cure& cure);

}  // namespace gfxocc::machine
