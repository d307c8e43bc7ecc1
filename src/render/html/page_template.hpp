#pragma once

#include <string_view>

namespace gfxocc::html {

/// web/page.html with its scripts and styles, which the build generates.
std::string_view page_template();

}  // namespace gfxocc::html
