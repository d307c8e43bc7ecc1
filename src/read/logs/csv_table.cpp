// Debian's fast-cpp-csv-parser must know the columns when it is compiled, and a profiler's vary.
#include "read/logs/csv_table.hpp"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include "support/input_error.hpp"

namespace gfxocc {
namespace {

bool is_named(llvm::StringRef heading, std::string_view name) {
  std::string plain = heading.lower();
  std::erase_if(plain, [](char letter) { return !llvm::isAlnum(letter); });
  return plain == name;
}

std::string unquoted_field(llvm::StringRef field) {
  field = field.trim(' ');
  if (field.size() < 2 || field.front() != '"' || field.back() != '"') return field.trim().str();
  llvm::SmallVector<llvm::StringRef> parts;
  field.drop_front().drop_back().trim().split(parts, R"("")");
  return llvm::join(parts, R"(")");
}

/// The fields of one line, unquoted and trimmed. Absent if a quote is not closed.
std::optional<std::vector<std::string>> csv_fields(std::string_view line, char separator) {
  line = line.substr(0, line.find('\0'));
  std::vector<std::string> fields;
  std::size_t start = 0;
  bool in_quotes = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"') in_quotes = !in_quotes;
    if (line[at] != separator || in_quotes) continue;
    fields.push_back(unquoted_field(line.substr(start, at - start)));
    start = at + 1;
  }
  if (in_quotes) return std::nullopt;
  fields.push_back(unquoted_field(line.substr(start)));
  return fields;
}

}  // namespace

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

std::optional<CsvTable> CsvTable::find(std::string_view text, std::string_view key) {
  constexpr int most_title_rows = 20;
  CsvTable table;
  for (table.rest_ = text; table.line_ <= most_title_rows && !table.rest_.empty();) {
    const std::string_view line = table.take_line().substr(0, 1 << 16);
    for (const char separator : {',', ';', '\t'}) {
      table.separator_ = separator;
      table.header_ = csv_fields(line, separator).value_or(std::vector<std::string>());
      if (table.header_.size() > 1 && table.column({key})) return table;
    }
  }
  return std::nullopt;
}

std::string_view CsvTable::take_line() {
  const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  ++line_;
  return line;
}

CsvTable::Column CsvTable::column(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names)
    for (const auto [index, heading] : llvm::enumerate(header_))
      if (is_named(heading, name)) return index;
  return std::nullopt;
}

bool CsvTable::next_row() {
  while (!rest_.empty()) {
    std::optional<std::vector<std::string>> fields = csv_fields(take_line(), separator_);
    if (!fields) fail("line {} has a quote that is not closed; the file may be truncated", line_);
    row_ = std::move(*fields);
    if (row_ != header_ && llvm::count(row_, "") + 1 < std::ssize(row_)) return true;
  }
  return false;
}

std::string_view CsvTable::text(Column column) const {
  if (column && *column >= row_.size())
    fail("line {} ends before its {} column; the file may be truncated", line_, header_[*column]);
  return column ? std::string_view(row_[*column]) : std::string_view();
}

std::optional<std::int64_t> CsvTable::count(Column column, std::int64_t most) const {
  if (!column) return std::nullopt;
  const std::optional<std::int64_t> value = parse_cell_count(text(column));
  if (!value || *value > most)
    fail(
        "line {}: {} is '{}', which is not clearly a whole number up to {}; use the file as the "
        "profiler wrote it",
        line_, header_[*column], text(column), most);
  return value;
}

}  // namespace gfxocc
