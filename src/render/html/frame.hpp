// Rows stored by column, with each distinct value once. The 88,137 kernels of a library have a few
// hundred VGPR counts between them, so this is small, and the page filters and sorts by value.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "render/html/document.hpp"

namespace gfxocc::html {

struct Field {
  std::string key;
  std::function<void(std::size_t row, Buffer& out)> append_json;
};

/// The cell that `get` gives for each of the rows, which must outlive the field.
Field field_of(const char* key, const auto& rows, auto get) {
  return {key, [&rows, get](std::size_t row, Buffer& out) { get(rows[row]).append_json(out); }};
}

/// Writes the attribute `key` as `{KEY: {"values": [...], "rows": [INDEX, ...]}, ...}`; `rows` is
/// left out where all have the same value, or each has its own.
void write_frame(Json& json, std::string_view key, std::span<const Field> fields, std::size_t rows,
                 int jobs);

}  // namespace gfxocc::html
