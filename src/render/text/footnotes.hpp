#pragma once

#include <llvm/ADT/StringMap.h>

#include <span>
#include <string>
#include <vector>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// Each kind of note once, with the first kernel that has it.
class Footnotes {
 public:
  Footnotes() = default;
  explicit Footnotes(std::span<const Kernel> kernels);

  void append(const Footnotes& later);
  [[nodiscard]] std::vector<std::string> lines(
      bool (*is_wanted)(std::string_view code) = nullptr) const;

 private:
  struct Kind {
    std::string code;
    Kernel first;
    std::size_t count = 0;
  };
  Kind& kind_of(std::string_view code, const Kernel& kernel);

  std::vector<Kind> kinds_;
  llvm::StringMap<std::size_t> positions_;
  std::size_t kernels_ = 0;
};

/// A clause on kernels that have `Kernel::has_default_bound()`.
std::string describe_default_bounds(std::size_t count);

}  // namespace gfxocc
