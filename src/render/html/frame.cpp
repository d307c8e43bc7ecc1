#include "render/html/frame.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringMap.h>

#include <vector>

#include "render/columns/cell.hpp"
#include "support/parallel.hpp"

namespace gfxocc::html {
namespace {

Buffer encoded(const Field& field, std::size_t rows) {
  llvm::StringMap<std::size_t> indices;
  Buffer values;
  Buffer row_indices;
  Buffer value;
  append_json_array(llvm::seq(rows), row_indices, [&](std::size_t row) {
    value.clear();
    field.append_json(row, value);
    const auto [entry, is_new] = indices.try_emplace(value, indices.size());
    if (is_new) values.append({row == 0 ? "" : ",", value});
    Cell(entry->second).append_json(row_indices);
  });
  if (indices.size() == 1 || indices.size() == rows) return {R"({"values":[)", values, "]}"};
  return {R"({"values":[)", values, R"(],"rows":)", row_indices, "}"};
}

}  // namespace

void write_frame(Json& json, std::string_view key, std::span<const Field> fields, std::size_t rows,
                 int jobs) {
  std::vector<Buffer> columns(fields.size());
  parallel_for(fields.size(), jobs,
               [&](std::size_t at) { columns[at] = encoded(fields[at], rows); });
  json.attributeObject(key, [&] {
    for (std::size_t at = 0; at < fields.size(); ++at)
      write_attribute(json, fields[at].key, [&](Buffer& out) { out = std::move(columns[at]); });
  });
}

}  // namespace gfxocc::html
