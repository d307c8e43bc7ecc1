// The attributes of a kernel's listing.
#pragma once

#include "gfxocc/code_change.hpp"
#include "render/html/document.hpp"

namespace gfxocc::html {

/// The most vector registers of the next level, where they stand in its way.
std::optional<int> budget_of(const Pressure& pressure);

/// The kernel's pressure must have its instructions and its cross reference.
void write_listing(Json& json, const Kernel& kernel);

/// The source beside that listing. `code` is null in a page without source.
void write_source(Json& json, const CrossReference* code);

/// What a comparison adds. `change` may be null.
void write_old_side(Json& json, const Pressure& old, const CodeChange* change);

}  // namespace gfxocc::html
