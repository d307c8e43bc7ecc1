#pragma once

#include "debug/source_files.hpp"

namespace gfxocc::machine {

/// Fills in `Pressure::source`, once all else is known. A line of a file that changed since the
/// build gets an entry without text.
void read_source(SourceFiles& files, Pressure& pressure);

/// Whether a line has no text for that reason.
bool has_changed(const Pressure& pressure, const Location& location);

}  // namespace gfxocc::machine
