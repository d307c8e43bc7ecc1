#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gfxocc {

/// The fields of one line, unquoted and trimmed. `separator` is a comma, a semicolon or a tab.
/// Absent if a quote is not closed.
std::optional<std::vector<std::string>> csv_fields(std::string_view line, char separator);

/// A count as spreadsheets save it: `1024`, `1,024`, `1.024`, `1 024` or `1024.0`. Absent for
/// anything else, and for `32.000`, which is 32 or 32000.
std::optional<std::int64_t> parse_cell_count(std::string_view text);

}  // namespace gfxocc
