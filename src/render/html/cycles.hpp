#pragma once

#include "gfxocc/cycles.hpp"
#include "render/html/document.hpp"

namespace gfxocc::html {

/// What the margins of a listing show of a trip. The cycles must have their instructions.
void write_trip_margins(Json& json, const Cycles& cycles);

}  // namespace gfxocc::html
