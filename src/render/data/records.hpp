// Rows as JSON objects and as lines of CSV.
//
// A kernel has some seventy columns, and calling each through its pointer takes as long as reading
// the kernel. So the writers here walk either kind of list: a span, in a loop, or a `Constant`,
// which the compiler unrolls into straight code with every getter inlined.
#pragma once

#include <utility>

#include "render/columns/column.hpp"
#include "render/output.hpp"

namespace gfxocc {
namespace records {

template <const auto& List>
struct Constant {
  static constexpr std::span columns{List};
};

/// Points to one column of such a list, and is the list of that column's members. The address
/// itself is no template argument for g++ 12.
template <class List, std::size_t At>
struct ConstantAt {
  static constexpr auto columns = List::columns[At].members();
  constexpr auto operator->() const { return &List::columns[At]; }
};

/// Calls `visit(pointer to the column, list of its members)`.
template <class Row, class Visit>
void for_each_column(std::span<const Column<Row>> columns, const Visit& visit) {
  for (const Column<Row>& column : columns) visit(&column, column.members());
}

template <class List, class Visit, std::size_t Size = List::columns.size()>
void for_each_column(List /*columns*/, const Visit& visit) {
  [&]<std::size_t... At>(std::index_sequence<At...>) {
    (visit(ConstantAt<List, At>(), ConstantAt<List, At>()), ...);
  }(std::make_index_sequence<Size>());
}

/// Keys need no escaping and are appended as they are: LLVM's writer would check them letter by
/// letter, which for a large library takes longer than reading it.
template <class List, class Row>
void append_object(List columns, const Row& row, Buffer& out) {
  out += '{';
  for_each_column(columns, [&](auto column, auto members) {
    if (column->key.empty()) return;
    const bool applies = column->applies_to(row);
    const bool is_cell = column->group == nullptr && column->append_json == nullptr;
    const Cell cell = applies && is_cell ? column->get(row) : Cell();
    if (column->presence == Presence::if_known && !(is_cell ? cell.is_known() : applies)) return;
    if (out.back() != '{') out += ',';
    (((out += '"') += column->key) += '"') += ':';
    if (is_cell || !applies)
      cell.append_json(out);
    else if (column->append_json != nullptr)
      column->append_json(row, out);
    else
      append_object(members, row, out);
  });
  out += '}';
}

template <class List, class Row>
void append_fields(List columns, const Row* row, Buffer& out) {
  for_each_column(columns, [&](auto column, auto members) {
    const Row* present = row != nullptr && column->applies_to(*row) ? row : nullptr;
    if (column->group != nullptr) append_fields(members, present, out);
    if (column->key.empty() || column->get == nullptr) return;
    if (present != nullptr) column->get(*present).append_csv(out);
    out += ',';
  });
}

}  // namespace records

/// A constant list of columns, for rows that come in great numbers.
template <class Row, const auto& List>
constexpr Columns<Row> unrolled() {
  using Constant = records::Constant<List>;
  Columns<Row> columns = List;
  columns.unrolled_json = [](const Row& row, Buffer& out) {
    records::append_object(Constant(), row, out);
  };
  columns.unrolled_csv = [](const Row* row, Buffer& out) {
    records::append_fields(Constant(), row, out);
  };
  return columns;
}

template <class Row>
void append_json_object(Columns<Row> columns, const Row& row, Buffer& out) {
  if (columns.unrolled_json != nullptr) return columns.unrolled_json(row, out);
  records::append_object<typename Columns<Row>::List>(columns, row, out);
}

template <class Row>
void append_json_objects(Columns<Row> columns, std::span<const Row> rows, Buffer& out) {
  append_json_array(rows, out, [&](const Row& row) { append_json_object(columns, row, out); });
}

/// Each field is followed by a comma. Without a row, the fields are empty.
template <class Row>
void append_csv_fields(Columns<Row> columns, const Row* row, Buffer& out) {
  if (columns.unrolled_csv != nullptr) return columns.unrolled_csv(row, out);
  records::append_fields<typename Columns<Row>::List>(columns, row, out);
}

template <class Row>
void append_csv_names(Columns<Row> columns, const std::string& prefix, Buffer& out) {
  for (const Column<Row>& column : columns) {
    append_csv_names<Row>(column.members(), prefix + std::string(column.csv_prefix), out);
    if (!column.key.empty() && column.get != nullptr) out.append({prefix, column.key, ","});
  }
}

/// For a null row, the header.
template <class Row>
void append_csv_line(Columns<Row> columns, const Row* row, Buffer& out) {
  if (row == nullptr)
    append_csv_names(columns, "", out);
  else
    append_csv_fields(columns, row, out);
  out.back() = '\n';
}

template <class Row>
void write_csv(const Output& output, Columns<Row> columns, std::span<const Row> rows) {
  write_each(output, rows.size() + 1, [&](std::size_t index, Buffer& out) {
    append_csv_line(columns, index == 0 ? nullptr : &rows[index - 1], out);
  });
}

}  // namespace gfxocc
