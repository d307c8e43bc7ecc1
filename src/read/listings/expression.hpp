// Expressions in listings. LLVM's assembler evaluates those in directives, but the compiler also
// prints them in comments, and newer compilers use functions that the linked one lacks.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "gfxocc/target.hpp"

namespace gfxocc {

using MaybeInteger = std::optional<std::int64_t>;

/// Absent if the text is malformed, divides by zero or names a symbol that `value_of` lacks.
/// `target` may be null; the functions that depend on it then have no value.
MaybeInteger evaluate(std::string_view text, const Target* target,
                      const std::function<MaybeInteger(std::string_view)>& value_of);

/// The symbols that the text names, in order.
std::vector<std::string_view> symbols_in(std::string_view text);

/// Takes a symbol, plain or in quotes, off the front of `text`. Empty if there is none.
std::string_view take_symbol(std::string_view& text);

}  // namespace gfxocc
