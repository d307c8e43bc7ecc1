#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "flow/body.hpp"

namespace gfxocc::machine {

/// By loop, how often its body runs each time that it is entered, where constants alone decide.
std::vector<std::optional<std::int64_t>> count_trips(const DecodedFunction& function,
                                                     std::span<const LoopBody> bodies);

}  // namespace gfxocc::machine
