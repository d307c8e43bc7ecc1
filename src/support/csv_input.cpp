#include "support/csv_input.hpp"

// The library's header relies on this one without including it.
#include <limits>
#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>
#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

namespace gfxocc {
namespace {

// The library's reader wants to know the columns when it is compiled, so only its quoting is used.
template <char Separator>
std::vector<std::string> split(std::string line) {
  using Quoting = io::double_quote_escape<Separator, '"'>;
  std::vector<std::string> fields;
  for (char* next = line.data(); next != nullptr;) {
    char* begin = next;
    char* end = begin + (Quoting::find_next_column_end(begin) - begin);
    next = *end == '\0' ? nullptr : end + 1;
    io::trim_chars<' '>::trim(begin, end);
    Quoting::unescape(begin, end);
    fields.push_back(llvm::StringRef(begin, end - begin).trim().str());
  }
  return fields;
}

}  // namespace

std::optional<std::vector<std::string>> csv_fields(std::string_view line, char separator) {
  try {
    if (separator == ';') return split<';'>(std::string(line));
    return separator == '\t' ? split<'\t'>(std::string(line)) : split<','>(std::string(line));
  } catch (const io::error::escaped_string_not_closed&) {
    return std::nullopt;
  }
}

std::optional<std::int64_t> parse_cell_count(std::string_view text) {
  static const RE2 grouped(R"((\d+|\d{1,3}(?:[,.' \x{a0}\x{202f}\x{2019}]\d{3})+)(?:[.,]00?)?)");
  static const RE2 ambiguous(R"([1-9]\d{0,2}[.,]000)");
  std::int64_t value = 0;
  if (llvm::to_integer(text, value, 10)) return value >= 0 ? std::optional(value) : std::nullopt;
  std::string digits;
  if (!RE2::FullMatch(text, grouped, &digits) || RE2::FullMatch(text, ambiguous))
    return std::nullopt;
  std::erase_if(digits, [](char letter) { return !llvm::isDigit(letter); });
  return llvm::to_integer(digits, value, 10) ? std::optional(value) : std::nullopt;
}

}  // namespace gfxocc
