#pragma once

#include <map>
#include <utility>

#include "gfxocc/pressure.hpp"

namespace gfxocc {

/// A file's path and a line.
using LineKey = std::pair<std::string_view, int>;

inline LineKey key_of(const Location& location) { return {location.file->path, location.line}; }

/// For the lines of one build, which lines of another they have become. The keys refer to both.
std::map<LineKey, LineKey> pair_lines(const Kernel& before, const Kernel& after);

}  // namespace gfxocc
