#pragma once

#include <memory>
#include <string_view>

#include "gfxocc/kernel.hpp"

namespace re2 {
class RE2;
}

namespace gfxocc {

/// A user's regular expression. RE2 takes linear time on any pattern and name.
class Regex {
 public:
  /// Throws UsageError if the pattern is not valid.
  explicit Regex(std::string_view pattern);

  /// Whether it is found in the mangled or the demangled name.
  [[nodiscard]] bool names(const Kernel& kernel) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace gfxocc
