#include "support/format.hpp"

#include <fmt/format.h>

namespace gfxocc {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string grouped(std::size_t count) { return formatted("{}", fmt::group_digits(count)); }

std::string counted(std::size_t count, std::string_view noun) {
  return formatted("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

}  // namespace gfxocc
