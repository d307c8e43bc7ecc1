#include "support/regex.hpp"

#include <re2/re2.h>

#include "gfxocc/error.hpp"
#include "support/format.hpp"

namespace gfxocc {

Regex::Regex(std::string_view pattern) : compiled_(std::make_shared<RE2>(pattern, RE2::Quiet)) {
  if (!compiled_->ok())
    throw UsageError(formatted(
        "'{}' is not a valid regular expression ({}); put \\ before ( ) * + ? [ to match them",
        pattern, compiled_->error()));
}

bool Regex::names(const Kernel& kernel) const {
  return RE2::PartialMatch(kernel.name.view(), *compiled_) ||
         RE2::PartialMatch(kernel.demangled.view(), *compiled_);
}

}  // namespace gfxocc
