#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"

namespace gfxocc {

/// The bytes as UTF-8 without a byte order mark; absent if they are not text.
std::optional<Bytes> as_text(const Bytes& bytes);

/// The lines, without their LF or CRLF.
std::vector<std::string_view> lines_of(std::string_view text);

/// The first line that starts, after any indentation, with `word`; from there to the text's end.
std::optional<std::string_view> line_starting_with(std::string_view text, std::string_view word);

inline bool contains(std::string_view text, std::string_view piece) {
  return text.find(piece) != std::string_view::npos;
}

}  // namespace gfxocc
