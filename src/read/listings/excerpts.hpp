// Finds listings in a text that holds more: other listings, host code, or the rest of a log.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gfxocc {

struct Excerpt {
  std::string_view text;
  std::size_t first_line = 1;

  /// With a line marker before it, so that messages and line tables keep the file's numbers.
  [[nodiscard]] std::string numbered(std::string_view path) const;
};

/// Where a line of a listing comes from, as the preprocessor's `# 12 "file"` tells the assembler.
struct ListingLine {
  std::string path;
  std::size_t number = 1;

  [[nodiscard]] std::string marker() const;
  /// Goes on to the next line, or to the one that `line` names if it is a marker.
  void move_past(std::string_view line);
};

std::vector<Excerpt> listings_in(std::string_view text);

bool has_listing_directive(std::string_view text);
bool has_include(std::string_view text);

/// Whether the line starts with what can only be the mnemonic of a GPU instruction.
bool is_instruction_line(std::string_view line);

}  // namespace gfxocc
