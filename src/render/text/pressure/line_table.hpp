#pragma once

#include <string>
#include <vector>

#include "gfxocc/kernel.hpp"
#include "gfxocc/source.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

inline Shown number(int value) { return std::to_string(value); }

/// A table whose rows end with a line's text. A column whose cells are all empty is left out.
class LineTable {
 public:
  LineTable(const Kernel& kernel, std::vector<Heading> headings);

  void add(std::vector<Shown> cells, const Location& location = {});

  /// Writes nothing without rows, and in a terminal only the first. The title may be empty.
  void write(Page& page, std::string_view title) &&;

 private:
  const QuotedLines* quoted_;
  Table table_;
};

}  // namespace gfxocc
