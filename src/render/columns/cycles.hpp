#pragma once

#include "gfxocc/cycles.hpp"
#include "render/columns/column.hpp"

namespace gfxocc {

inline constexpr std::size_t most_cycles_rows_in_terminal = 50;

/// A kernel's columns, and `cycles`.
Columns<Kernel> columns_with_cycles();

Columns<Kernel> cycles_overview_columns();

// A line of CSV for each source line or instruction of a trip; for a null kernel, the header.
void append_line_cycles_rows(const Kernel* kernel, Buffer& out);
void append_instruction_cycles_rows(const Kernel* kernel, Buffer& out);

}  // namespace gfxocc
