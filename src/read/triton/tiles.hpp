#pragma once

#include <string>
#include <string_view>

namespace gfxocc {

/// The block sizes in Triton's IR, which its JSON lacks: `MxNxK` for each shape of a `tt.dot`,
/// joined by `+`; without one, the shape of the largest tensor. Empty if there is none.
std::string tile_shapes(std::string_view ttir);

}  // namespace gfxocc
