#pragma once

#include "gfxocc/advise.hpp"
#include "render/columns/column.hpp"
#include "render/kernel_stream.hpp"

namespace gfxocc {

/// A kernel's columns with its assessment and its advice; CSV has a line for each piece.
KernelView advice_view(bool with_minor);

Columns<FamilyAdvice> family_advice_columns();

inline std::size_t count_advised(const Family& family) {
  return std::ranges::count_if(family.kernels, [](const Kernel* k) { return has_advice(*k); });
}

}  // namespace gfxocc
