#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "gfxocc/output.hpp"

namespace gfxocc {

/// Has `append` write the text of each index on several threads, and writes the texts in order
/// without ever holding all of them.
void write_each(const Output& output, std::size_t count,
                const std::function<void(std::size_t, std::string&)>& append);

}  // namespace gfxocc
