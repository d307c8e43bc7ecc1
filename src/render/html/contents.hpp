// What every command's page consists of.
#pragma once

#include "render/data/json_values.hpp"
#include "render/html/pages.hpp"
#include "render/text/page.hpp"

namespace gfxocc::html {

/// A table that stands beside the kernels.
struct Aside {
  std::string_view title;
  Table table;
  bool is_problem = false;
};

struct Contents {
  std::string title;
  std::span<const Kernel> kernels;     ///< One for each row of `table`; those that matter first.
  std::span<const Kernel> summarised;  ///< Those that the overview counts.
  Table table;
  std::vector<Aside> asides;
  std::string_view config_path;
  std::vector<const Change*> changes;  ///< In a comparison, by row; null for a row that has none.
  bool has_families = false;
  std::vector<std::size_t>
      groups{};                 ///< In a sweep, by row; equal for those that are ranked together.
  llvm::json::Array caveats{};  ///< Blocks on how to read the table.

  /// Null unless the row has two sides.
  [[nodiscard]] const Kernel* before(std::size_t row) const {
    const Change* change = row < changes.size() ? changes[row] : nullptr;
    return change != nullptr && change->after != nullptr ? change->before : nullptr;
  }
};

void write_contents(const Output& output, const Origin& origin, const Contents& contents);

}  // namespace gfxocc::html
