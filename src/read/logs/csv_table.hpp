#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gfxocc {

/// A count as spreadsheets save it: `1024`, `1,024`, `1.024`, `1 024` or `1024.0`. Absent for
/// anything else, and for `32.000`, which is 32 or 32000.
std::optional<std::int64_t> parse_cell_count(std::string_view text);

/// A CSV file, row by row, with its columns found by name. Titles above the header, empty rows
/// and repeated headers are passed over. Problems throw InputError with the line.
class CsvTable {
 public:
  using Column = std::optional<std::size_t>;

  /// The header is the first line that has a column named `key`. Names are written in lower case
  /// without spaces or underscores, and match any such spelling.
  static std::optional<CsvTable> find(std::string_view text, std::string_view key);

  /// The first of these columns that the table has.
  [[nodiscard]] Column column(std::initializer_list<std::string_view> names) const;

  bool next_row();
  [[nodiscard]] std::string_view text(Column column) const;
  /// Absent if the table has no such column.
  [[nodiscard]] std::optional<std::int64_t> count(Column column, std::int64_t most) const;
  [[nodiscard]] int line() const { return line_; }

 private:
  std::string_view take_line();

  std::string_view rest_;
  int line_ = 0;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<std::string> row_;
};

}  // namespace gfxocc
