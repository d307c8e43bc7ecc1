#include "read/logs/csv_table.hpp"

#include <llvm/ADT/StringExtras.h>

#include "support/csv_input.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

bool is_named(llvm::StringRef heading, std::string_view name) {
  std::string plain = heading.lower();
  std::erase_if(plain, [](char letter) { return !llvm::isAlnum(letter); });
  return plain == name;
}

}  // namespace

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
