#pragma once

#include <llvm/Support/Error.h>

#include <stdexcept>
#include <string_view>
#include <utility>

#include "support/format.hpp"

namespace gfxocc {

/// A part of an input cannot be read. The walk over the inputs turns it into an entry of
/// `Report::errors` and goes on, so it never leaves the library.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  throw InputError(format_arguments(pattern, fmt::make_format_args(arguments...)));
}

/// The input breaks its own format; `cause` says how.
[[noreturn]] inline void damaged(std::string_view cause) {
  fail("{}; the file is truncated or corrupt, so build or copy it again", cause);
}

inline void require(llvm::Error error, std::string_view what) {
  if (error) damaged(formatted("cannot read {} ({})", what, llvm::toString(std::move(error))));
}

template <class Value>
Value require(llvm::Expected<Value> value, std::string_view what) {
  if (!value) require(value.takeError(), what);
  return std::forward<Value>(*value);
}

}  // namespace gfxocc
