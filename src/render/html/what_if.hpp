// The model's answers as tables, in which the page looks up what-if values. They are found by
// asking the model, so a change to its rules reaches the page by itself.
#pragma once

#include <span>

#include "gfxocc/kernel.hpp"
#include "render/html/document.hpp"

namespace gfxocc::html {

/// The tables of the targets that these kernels run on; for a calculation, of every target.
void write_what_if(Json& json, std::span<const Kernel> kernels);

}  // namespace gfxocc::html
