// One list of columns describes a kind of row for JSON, CSV, the terminal and Markdown.
#pragma once

#include <llvm/Support/JSON.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gfxocc/text.hpp"
#include "render/page.hpp"

namespace gfxocc {

/// A value that may be unknown, which is not zero. A view must outlive the cell.
class Cell {
 public:
  using Words = std::vector<std::string_view>;

  Cell() = default;
  Cell(bool value) : value_(value) {}
  template <std::integral Integer>
  Cell(Integer value) : value_(static_cast<std::int64_t>(value)) {}
  Cell(double value) : value_(value) {}
  Cell(const char* value) : value_(std::string_view(value)) {}
  Cell(std::string_view value) : value_(value) {}
  Cell(std::string value) : value_(std::move(value)) {}
  Cell(Words value) : value_(std::move(value)) {}
  Cell(const Text& value) : Cell(value ? Cell(value.view()) : Cell()) {}
  template <class Value>
  Cell(const std::optional<Value>& value) : Cell(value ? Cell(*value) : Cell()) {}

  [[nodiscard]] bool is_known() const { return value_.index() != 0; }
  /// `?` if unknown.
  [[nodiscard]] std::string text() const;
  void append_json(std::string& out) const;
  void append_csv(std::string& out) const;

 private:
  std::variant<std::monostate, bool, std::int64_t, double, std::string_view, std::string, Words>
      value_;
};

enum class Presence {
  always,
  if_known,   ///< JSON leaves the key out, and a table the column, where there is no value.
  if_any,     ///< A table leaves the column out where all its values are 0 or unknown.
  if_varies,  ///< A table leaves the column out where all its values are the same.
};

template <class Row>
struct Column {
  std::string_view key;  ///< In JSON and CSV; empty for a column that only tables have.
  Cell (*get)(const Row&) = nullptr;
  std::string_view heading{};  ///< In tables; empty for a column that they leave out.
  Fit fit = Fit::right;
  Shown (*show)(const Row&) = nullptr;  ///< For tables, where the bare value will not do.
  Presence presence = Presence::always;

  /// A group is an object in JSON. In CSV its keys get `csv_prefix`.
  const Column* group = nullptr;
  std::size_t group_size = 0;
  std::string_view csv_prefix{};

  /// Writes the JSON value of a column that has more structure than a cell. Without `get`, CSV
  /// leaves it out.
  void (*write_json)(llvm::json::OStream&, const Row&) = nullptr;
  /// Where this is false the value is unknown, and nothing else is called.
  bool (*has)(const Row&) = nullptr;

  [[nodiscard]] std::span<const Column> members() const { return {group, group_size}; }
};

template <class Row>
using Columns = std::span<const Column<Row>>;

template <class Row, std::size_t Size>
constexpr Column<Row> group(std::string_view key, bool (*has)(const Row&),
                            const std::array<Column<Row>, Size>& members,
                            std::string_view csv_prefix) {
  return {.key = key,
          .group = members.data(),
          .group_size = Size,
          .csv_prefix = csv_prefix,
          .has = has};
}

/// A group whose key JSON leaves out where the row does not have it.
template <class Row, std::size_t Size>
constexpr Column<Row> optional_group(std::string_view key, bool (*has)(const Row&),
                                     const std::array<Column<Row>, Size>& members,
                                     std::string_view csv_prefix) {
  Column<Row> column = group(key, has, members, csv_prefix);
  column.presence = Presence::if_known;
  return column;
}

template <class Row>
bool applies_to(const Column<Row>& column, const Row& row) {
  return column.has == nullptr || column.has(row);
}

/// Appends what `write` gives to LLVM's JSON writer.
void append_json(llvm::function_ref<void(llvm::json::OStream&)> write, std::string& out);

/// Keys need no escaping and are appended as they are: LLVM's writer would check them letter by
/// letter, which for a large library takes longer than reading it.
template <class Row>
void append_json_object(Columns<Row> columns, const Row& row, std::string& out) {
  out += '{';
  for (const Column<Row>& column : columns) {
    if (column.key.empty()) continue;
    const bool applies = applies_to(column, row);
    const bool is_cell = column.group == nullptr && column.write_json == nullptr;
    const Cell cell = applies && is_cell ? column.get(row) : Cell();
    if (column.presence == Presence::if_known && !(is_cell ? cell.is_known() : applies)) continue;
    if (out.back() != '{') out += ',';
    (((out += '"') += column.key) += '"') += ':';
    if (is_cell || !applies)
      cell.append_json(out);
    else if (column.write_json != nullptr)
      append_json([&](llvm::json::OStream& json) { column.write_json(json, row); }, out);
    else
      append_json_object(column.members(), row, out);
  }
  out += '}';
}

template <class Row>
void write_object(llvm::json::OStream& json, Columns<Row> columns, const Row& row) {
  std::string text;
  append_json_object(columns, row, text);
  json.rawValue(text);
}

/// Each field is followed by a comma. Without a row, the fields are empty.
template <class Row>
void append_csv_fields(Columns<Row> columns, const Row* row, std::string& out) {
  for (const Column<Row>& column : columns) {
    const Row* present = row != nullptr && applies_to(column, *row) ? row : nullptr;
    if (column.group != nullptr) append_csv_fields(column.members(), present, out);
    if (column.key.empty() || column.get == nullptr) continue;
    if (present != nullptr) column.get(*present).append_csv(out);
    out += ',';
  }
}

template <class Row>
void append_csv_names(Columns<Row> columns, const std::string& prefix, std::string& out) {
  for (const Column<Row>& column : columns) {
    if (column.group != nullptr)
      append_csv_names(column.members(), prefix + std::string(column.csv_prefix), out);
    if (!column.key.empty() && column.get != nullptr) out.append(prefix).append(column.key) += ',';
  }
}

template <class Row>
void write_csv(const Output& output, Columns<Row> columns, std::span<const Row> rows) {
  write_each(output, rows.size() + 1, [&](std::size_t index, std::string& out) {
    if (index == 0)
      append_csv_names(columns, "", out);
    else
      append_csv_fields(columns, &rows[index - 1], out);
    out.back() = '\n';
  });
}

/// Adds the column unless `presence` says that it would tell nothing.
void add_column(Table& table, Heading heading, Presence presence, std::vector<Shown> cells);

template <class Row>
void add_columns(Table& table, Columns<Row> columns, std::span<const Row> rows) {
  for (const Column<Row>& column : columns) {
    if (column.heading.empty()) continue;
    std::vector<Shown> cells;
    cells.reserve(rows.size());
    for (const Row& row : rows) {
      if (!applies_to(column, row))
        cells.emplace_back("?");
      else
        cells.push_back(column.show != nullptr ? column.show(row) : Shown(column.get(row).text()));
    }
    add_column(table, {std::string(column.heading), column.fit}, column.presence, std::move(cells));
  }
}

template <class Row>
Table table_of(Columns<Row> columns, std::span<const Row> rows) {
  Table table;
  add_columns(table, columns, rows);
  return table;
}

}  // namespace gfxocc
