// One list of columns describes a kind of row for every format: records.hpp writes it as JSON and
// CSV, and column_table.hpp as a table for the terminal, Markdown and HTML.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "render/columns/cell.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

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

  /// The JSON value of a column that has more structure than a cell. Without `get`, CSV leaves it
  /// out.
  void (*append_json)(const Row&, Buffer&) = nullptr;
  /// Where this is false the value is unknown, and nothing else is called.
  bool (*has)(const Row&) = nullptr;
  /// Quicker than `show`, and true only if that would give the same for both.
  bool (*look_alike)(const Row&, const Row&) = nullptr;

  [[nodiscard]] constexpr std::span<const Column> members() const { return {group, group_size}; }
  [[nodiscard]] bool applies_to(const Row& row) const { return has == nullptr || has(row); }
};

template <class Row>
struct Columns : std::span<const Column<Row>> {
  using List = std::span<const Column<Row>>;
  using List::List;
  constexpr Columns(List list) : List(list) {}

  // Quicker ways to the same text, which `unrolled()` provides.
  void (*unrolled_json)(const Row&, Buffer&) = nullptr;
  void (*unrolled_csv)(const Row*, Buffer&) = nullptr;
};

template <class Class, class Value>
Class owner_of(Value Class::*);

/// A column that is a field of its row.
template <auto Field, class Row = decltype(owner_of(Field))>
constexpr Column<Row> field(std::string_view key) {
  return {key, [](const Row& row) -> Cell { return row.*Field; }};
}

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

/// Several lists of columns as one.
template <class Row, std::size_t... Sizes>
constexpr auto in_a_row(const std::array<Column<Row>, Sizes>&... lists) {
  std::array<Column<Row>, (Sizes + ...)> all{};
  auto next = all.begin();
  ((next = std::copy(lists.begin(), lists.end(), next)), ...);
  return all;
}

}  // namespace gfxocc
