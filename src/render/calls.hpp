#pragma once

#include "gfxocc/calls.hpp"
#include "gfxocc/kernel.hpp"
#include "render/columns.hpp"

namespace gfxocc {

Columns<Function> function_columns();

/// The tree of a kernel's calls, and who sets each count. Nothing for a kernel that calls nothing.
void write_call_tree(Page& page, const Kernel& kernel);

}  // namespace gfxocc
