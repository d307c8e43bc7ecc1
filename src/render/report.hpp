// The results of `scan`, `explain` and `calc`.
#pragma once

#include "gfxocc/report.hpp"
#include "render/page.hpp"

namespace gfxocc {

/// A row per kernel, in any format.
void write_report(const Output& output, const Report& report);

void write_explanation(Page& page, const Kernel& kernel);

/// Each kernel in full. JSON and CSV are those of `write_report`.
void write_explanations(const Output& output, const Report& report);

}  // namespace gfxocc
