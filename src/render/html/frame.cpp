#include "render/html/frame.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

#include <vector>

#include "support/format.hpp"
#include "support/parallel.hpp"

namespace gfxocc::html {
namespace {

std::string encoded(const Field& field, std::size_t rows) {
  llvm::StringMap<std::size_t> indices;
  std::string values;
  std::string row_indices;
  std::string value;
  for (std::size_t row = 0; row < rows; ++row) {
    value.clear();
    field.append_json(row, value);
    const auto [entry, is_new] = indices.try_emplace(value, indices.size());
    if (is_new) values.append(row == 0 ? "" : ",").append(value);
    row_indices.append(row == 0 ? "" : ",").append(std::to_string(entry->second));
  }
  if (indices.size() == 1) return formatted(R"({{"values":[{}]}})", values);
  return formatted(R"({{"values":[{}],"rows":[{}]}})", values, row_indices);
}

}  // namespace

void write_frame(Json& json, std::span<const Field> fields, std::size_t rows, int jobs) {
  std::vector<std::string> columns(fields.size());
  parallel_for(fields.size(), jobs,
               [&](std::size_t at) { columns[at] = encoded(fields[at], rows); });
  json.object([&] {
    for (const auto [field, column] : llvm::zip(fields, columns)) {
      json.attributeBegin(field.key);
      json.rawValue(column);
      json.attributeEnd();
    }
  });
}

}  // namespace gfxocc::html
