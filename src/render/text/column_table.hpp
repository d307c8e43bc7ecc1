// Rows as a table for people.
#pragma once

#include <functional>
#include <vector>

#include "render/columns/column.hpp"
#include "support/parallel.hpp"

namespace gfxocc {

/// A column is left out if all its cells are dull.
bool is_dull(Presence presence, std::string_view cell, std::string_view first_cell);

template <class Row>
Shown shown_cell(const Column<Row>& column, const Row& row) {
  if (!column.applies_to(row)) return "?";
  return column.show != nullptr ? column.show(row) : Shown(column.get(row).text());
}

/// Adds the column unless `presence` says that it would tell nothing.
void add_column(Table& table, Heading heading, Presence presence, std::vector<Shown> cells);

/// `show(row)` for each of the rows.
std::vector<Shown> cells_of(const auto& rows, const auto& show) {
  std::vector<Shown> cells;
  cells.reserve(std::size(rows));
  for (const auto& row : rows) cells.emplace_back(std::invoke(show, row));
  return cells;
}

template <class Row>
void add_columns(Table& table, Columns<Row> columns, std::span<const Row> rows, int jobs = 1) {
  std::vector<std::vector<Shown>> cells(columns.size());
  parallel_for(columns.size(), jobs_for(rows.size(), jobs), [&](std::size_t at) {
    if (columns[at].heading.empty()) return;
    cells[at] = cells_of(rows, [&](const Row& row) { return shown_cell(columns[at], row); });
  });
  for (std::size_t at = 0; at < columns.size(); ++at)
    add_column(table, {std::string(columns[at].heading), columns[at].fit}, columns[at].presence,
               std::move(cells[at]));
}

template <class Row>
Table table_of(Columns<Row> columns, std::span<const Row> rows, int jobs = 1) {
  Table table;
  add_columns(table, columns, rows, jobs);
  return table;
}

}  // namespace gfxocc
