// Rows as a table for people.
#pragma once

#include <vector>

#include "render/columns.hpp"

namespace gfxocc {

/// Adds the column unless `presence` says that it would tell nothing.
void add_column(Table& table, Heading heading, Presence presence, std::vector<Shown> cells);

template <class Row>
void add_columns(Table& table, Columns<Row> columns, std::span<const Row> rows) {
  for (const Column<Row>& column : columns) {
    if (column.heading.empty()) continue;
    std::vector<Shown> cells;
    cells.reserve(rows.size());
    for (const Row& row : rows) {
      if (!column.applies_to(row))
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
