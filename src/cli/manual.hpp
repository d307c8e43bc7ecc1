// The man page, written from the argument parser's definitions so that it cannot go stale.
#pragma once

#include <string>
#include <string_view>

namespace CLI {
class App;
}

namespace gfxocc::cli {

inline constexpr std::string_view manual_flag = "--manual";

std::string manual_page(const CLI::App& program);

}  // namespace gfxocc::cli
