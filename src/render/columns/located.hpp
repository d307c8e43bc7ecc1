// Columns for the rows of an analysis, which have a `location`.
#pragma once

#include "gfxocc/kernel.hpp"
#include "gfxocc/location.hpp"
#include "render/data/records.hpp"

namespace gfxocc::located {

template <class Row, std::size_t Size>
void append_list(const std::array<Column<Row>, Size>& columns, const auto& rows, Buffer& out) {
  append_json_objects<Row>(columns, rows, out);
}

/// The same, for rows that come in great numbers.
template <const auto& List, class Row>
void append_unrolled(const std::vector<Row>& rows, Buffer& out) {
  append_json_array(rows, out, [&](const Row& row) {
    records::append_object(records::Constant<List>(), row, out);
  });
}

/// A line of CSV for each of a kernel's rows, after the `owner` columns of the kernel. For a null
/// kernel, the header.
template <class Row>
void append_csv_lines(Columns<Kernel> owner, const Kernel* kernel, Columns<Row> columns,
                      std::span<const Row> rows, Buffer& out) {
  if (kernel == nullptr) {
    append_csv_names(owner, "", out);
    append_csv_names(columns, "", out);
    out.back() = '\n';
  }
  for (const Row& row : rows) {
    append_csv_fields(owner, kernel, out);
    append_csv_fields(columns, &row, out);
    out.back() = '\n';
  }
}

inline Cell file_of(const Location& location) {
  return location.file ? Cell(std::string_view(location.file->name)) : Cell();
}

inline Cell line_of(const Location& location) {
  return location.file ? Cell(location.line) : Cell();
}

template <class Row>
constexpr Column<Row> file{"file", [](const Row& row) { return file_of(row.location); }};

template <class Row>
constexpr Column<Row> line{"line", [](const Row& row) { return line_of(row.location); }};

}  // namespace gfxocc::located
