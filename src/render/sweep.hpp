#pragma once

#include <span>

#include "gfxocc/sweep.hpp"
#include "render/output.hpp"

namespace gfxocc {

void write_sweep(const Output& output, std::span<const Variant> variants);

}  // namespace gfxocc
