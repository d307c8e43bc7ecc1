#pragma once

#include "gfxocc/advise.hpp"
#include "render/columns/column.hpp"

namespace gfxocc {

/// A kernel's columns, and its advice.
Columns<Kernel> columns_with_advice();

Columns<FamilyAdvice> family_advice_columns();

/// A line of CSV for each piece; for a null kernel, the header.
void append_advice_rows(const Kernel* kernel, Buffer& out);

}  // namespace gfxocc
