#pragma once

#include "gfxocc/kernel.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

inline constexpr std::size_t most_pressure_rows_in_terminal = 50;

/// The peak and what to aim for, as labels and sentences. The kernel must have a pressure.
Facts pressure_facts(const Page& page, const Kernel& kernel);

/// One kernel's pressure in full.
void write_findings(Page& page, const Kernel& kernel);

}  // namespace gfxocc
