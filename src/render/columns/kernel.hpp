#pragma once

#include <vector>

#include "gfxocc/kernel.hpp"
#include "gfxocc/names.hpp"
#include "render/columns/column.hpp"

namespace gfxocc {

/// The fields of model/kernel_fields.hpp, and then the columns of tables.
Columns<Kernel> kernel_columns();

/// Those, and then a command's own.
std::vector<Column<Kernel>> kernel_columns_and(Columns<Kernel> own);

/// What a line of CSV starts with, where a kernel has many lines.
inline constexpr auto identity_columns = std::to_array<Column<Kernel>>({
    field<&Kernel::name>("kernel"),
    {"target", [](const Kernel& k) -> Cell { return full_target(k); }},
    field<&Kernel::file>("input"),
    field<&Kernel::member>("member"),
    field<&Kernel::variant>("variant"),
});

inline bool has_occupancy(const Kernel& kernel) { return kernel.occupancy.has_value(); }

void append_notes(const Kernel& kernel, Buffer& out);

Cell limiter_names(Limiters limiters);

/// The wave slots of a SIMD as a bar, and the numbers: `███·····  3/8`.
Shown waves_bar(double waves, int slots);

}  // namespace gfxocc
