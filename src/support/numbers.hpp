// Numbers as users type them.
#pragma once

#include <optional>
#include <string_view>

#include "gfxocc/compiler.hpp"

namespace gfxocc {

/// `32768`, `32k`, `32KB`, `32 KiB`, `1.5m`, `8G`: all powers of 1024, in any letter case.
std::optional<ByteCount> parse_size(std::string_view text);

/// `N`, or two positive numbers in order with `separator` between them.
std::optional<Range> parse_range(std::string_view text, std::string_view separator);

}  // namespace gfxocc
