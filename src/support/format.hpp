#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace gfxocc {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

/// `fmt::format`, with the header-only library's engine compiled once instead of in every file.
template <class... Arguments>
std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return format_arguments(pattern, fmt::make_format_args(arguments...));
}

/// "88,137".
std::string grouped(std::size_t count);

/// "1 kernel", "88,137 kernels".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace gfxocc
