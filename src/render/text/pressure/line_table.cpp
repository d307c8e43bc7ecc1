#include "render/text/pressure/line_table.hpp"

#include <algorithm>

#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_rows_in_terminal = 12;

void drop_empty_columns(Table& table) {
  for (auto at = std::ssize(table.headings); at-- > 0;) {
    if (!std::ranges::all_of(table.rows, [&](const auto& row) { return row[at].text.empty(); }))
      continue;
    table.headings.erase(table.headings.begin() + at);
    for (std::vector<Shown>& row : table.rows) row.erase(row.begin() + at);
  }
}

}  // namespace

LineTable::LineTable(const Kernel& kernel, std::vector<Heading> headings)
    : quoted_(kernel.quoted.get()), table_{std::move(headings)} {
  if (quoted_ != nullptr) table_.headings.push_back({"SOURCE", Fit::name});
}

void LineTable::add(std::vector<Shown> cells, const Location& location) {
  if (quoted_ != nullptr) {
    std::string text;
    if (const SourceText* line = quoted_->find(location))
      text = line->text.empty() ? "(the file changed since the build)" : line->text;
    std::ranges::replace(text, '\t', ' ');
    cells.emplace_back(std::move(text), Tone::faint);
  }
  table_.rows.push_back(std::move(cells));
}

void LineTable::write(Page& page, std::string_view title) && {
  if (table_.rows.empty()) return;
  if (!title.empty()) page.section(title);
  const std::size_t count = table_.rows.size();
  const std::size_t shown = page.output().abridge ? std::min(count, most_rows_in_terminal) : count;
  table_.rows.resize(shown);
  drop_empty_columns(table_);
  page.table(table_);
  if (shown < count) page.paragraph(formatted("--all shows {} more.", count - shown), Tone::faint);
}

}  // namespace gfxocc
