// The results of `targets`.
#pragma once

#include "gfxocc/product.hpp"
#include "gfxocc/unit.hpp"
#include "render/output.hpp"

namespace gfxocc {

/// The hardware table and the products.
void write_targets(const Output& output);

/// One target in one mode, with the budget of each level for workgroups of this size.
void write_target(const Output& output, const Unit& unit, int workgroup_size);

}  // namespace gfxocc
