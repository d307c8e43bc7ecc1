#pragma once

#include <span>

#include "gfxocc/unit.hpp"
#include "pressure/mir/module.hpp"

namespace llvm {
class MachineFunction;
}

namespace gfxocc::pressure {

struct MirListing {
  std::span<const std::uint32_t> lines;  ///< Of the function's instructions, in the MIR file.
  bool wants_text = false;
};

/// Fills in `blocks` and `profile`, given the settings. The MIR file itself is file 0 of `files`.
void profile_function(llvm::MachineFunction& function, const Unit& unit, const MirListing& listing,
                      SourceFiles& files, MirFunction& result);

}  // namespace gfxocc::pressure
