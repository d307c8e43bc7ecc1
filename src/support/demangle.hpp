#pragma once

#include <llvm/Demangle/Demangle.h>

#include <string>
#include <string_view>

namespace gfxocc {

/// The demangler recurses on the name, so a hostile one could exhaust the stack.
inline bool is_worth_demangling(std::string_view name) {
  return name.starts_with("_Z") && name.size() <= 16384;
}

inline std::string demangled(std::string_view name) {
  return is_worth_demangling(name) ? llvm::demangle(name) : std::string(name);
}

}  // namespace gfxocc
