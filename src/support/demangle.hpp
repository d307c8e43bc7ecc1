#pragma once

#include <string>
#include <string_view>

namespace gfxocc {

/// The demangler recurses on the name, so a hostile one could exhaust the stack.
inline bool is_worth_demangling(std::string_view name) {
  return name.starts_with("_Z") && name.size() <= 16384;
}

/// The name as it is if it is not mangled, not valid, or would grow beyond reason.
std::string demangled(std::string_view name);

}  // namespace gfxocc
