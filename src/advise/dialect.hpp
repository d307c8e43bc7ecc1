// The same advice in the words of each language.
#pragma once

#include <string>
#include <string_view>

#include "advise/subject.hpp"

namespace gfxocc::advising {

struct Dialect {
  std::string_view threads;
  std::string_view lds;  ///< The memory, with what declares it.
  std::string_view less_lds;
  std::string_view constant_indices;
  std::string_view inlining;
};

const Dialect& dialect_of(const Kernel& kernel);

/// The settings of `change` as the kernel's author would write them. Empty if it has none, or if
/// pasting them could do harm.
std::string spelling_of(const Subject& s, const SourceChange& change);

}  // namespace gfxocc::advising
