#pragma once

#include <optional>

#include "gfxocc/target.hpp"
#include "isa/operation.hpp"

namespace gfxocc::machine {

/// How long an instruction of the matrix unit keeps it busy; absent where no source says.
std::optional<int> matrix_cycles(const Operation& operation, const Target& target);

}  // namespace gfxocc::machine
