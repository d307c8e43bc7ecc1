#pragma once

namespace llvm {
class DWARFUnit;
}

namespace gfxocc::pressure {

/// Whether LLVM can be given this unit's line table: it crashes on a DWARF 5 header that describes
/// its files with a form that does not exist.
bool has_safe_line_header(llvm::DWARFUnit& unit);

}  // namespace gfxocc::pressure
