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

bool Regex::found_in(std::string_view text) const { return RE2::PartialMatch(text, *compiled_); }

}  // namespace gfxocc
