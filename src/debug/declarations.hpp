#pragma once

#include <llvm/DebugInfo/DWARF/DWARFDie.h>

#include "debug/debug_info.hpp"

namespace gfxocc::machine {

/// Those outside any function that may be in LDS.
std::vector<StaticVariable> variables_of_unit(const llvm::DWARFDie& unit);

/// Of a function, with the variables of what is inlined in it.
Declarations declarations_in(const llvm::DWARFDie& function);

}  // namespace gfxocc::machine
