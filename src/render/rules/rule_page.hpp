#pragma once

#include <string_view>

namespace gfxocc {

/// The Markdown of docs/rules/CODE.md, as the build found it.
std::string_view rule_page(std::string_view code);

}  // namespace gfxocc
