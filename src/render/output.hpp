#pragma once

#include <cstddef>
#include <functional>

#include "gfxocc/output.hpp"
#include "render/buffer.hpp"

namespace gfxocc {

inline bool is_data(Format format) { return format == Format::json || format == Format::csv; }
inline bool is_for_people(Format format) {
  return format == Format::table || format == Format::markdown;
}

/// `jobs`, or 1 where so few rows are not worth starting threads for.
int jobs_for(std::size_t rows, int jobs);

/// Has `append` write the text of each index on several threads, and writes the texts in order
/// without ever holding all of them.
void write_each(const Output& output, std::size_t count,
                const std::function<void(std::size_t, Buffer&)>& append);

}  // namespace gfxocc
