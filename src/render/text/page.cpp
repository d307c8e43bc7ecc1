#include "render/text/page.hpp"

#include <llvm/ADT/StringExtras.h>

#include <cmath>

#include "render/escape.hpp"
#include "render/text/grid.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t gap = 2;
constexpr std::size_t widest_prose = 100;

}  // namespace

std::string painted(const Output& output, std::string_view text, Tone tone) {
  constexpr std::array<std::string_view, 6> codes{"", "1", "2", "32", "33", "31"};
  if (!output.colour || tone == Tone::plain || text.empty()) return std::string(text);
  return formatted("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

std::string Page::wrapped(std::string_view text, std::size_t indent) const {
  std::string safe = printable(text);
  if (output_.columns == 0) return safe;
  const std::size_t right_edge = std::min<std::size_t>(output_.columns, widest_prose);
  std::string lines;
  std::size_t column = indent;
  for (const llvm::StringRef word : llvm::split(safe, ' ')) {
    if (column > indent && column + 1 + width_of(word) > right_edge) {
      lines += '\n' + std::string(indent, ' ');
      column = indent;
    } else if (!lines.empty()) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += width_of(word);
  }
  return lines;
}

void Page::start_block() {
  if (std::exchange(needs_gap_, true)) output_.write("\n");
}

void Page::title(std::string_view text) {
  start_block();
  output_.write(is_markdown() ? formatted("## {}\n", markdown_text(text))
                              : painted(output_, printable(text), Tone::strong) + '\n');
  needs_gap_ = is_markdown();
}

void Page::section(std::string_view text) {
  if (!is_markdown()) return title(text);
  start_block();
  output_.write(formatted("### {}\n", markdown_text(text)));
}

void Page::paragraph(std::string_view text, Tone tone) {
  start_block();
  output_.write((is_markdown() ? markdown_text(text) : painted(output_, wrapped(text, 0), tone)) +
                '\n');
}

void Page::bullets(const std::vector<std::string>& items) {
  if (items.empty()) return;
  start_block();
  for (const std::string& item : items)
    output_.write(formatted("- {}\n", is_markdown() ? markdown_text(item) : wrapped(item, 2)));
}

void Page::facts(const Facts& rows) {
  start_block();
  std::size_t width = 0;
  for (const auto& [label, value] : rows) width = std::max(width, width_of(label) + gap);
  for (const auto& [label, value] : rows)
    output_.write(is_markdown()
                      ? formatted("- **{}:** {}\n", markdown_text(label), markdown_text(value.text))
                      : formatted("{:{}}{}\n", printable(label), width,
                                  painted(output_, wrapped(value.text, width), value.tone)));
}

void Page::picture(const std::vector<Shown>& lines) {
  start_block();
  // Indentation makes a Markdown code block that no text inside can close.
  for (const Shown& line : lines)
    output_.write(formatted("{}{}\n", is_markdown() ? "    " : "",
                            painted(output_, printable(line.text), line.tone)));
}

void Page::bars(const std::vector<Bar>& rows) {
  constexpr int width = 40;
  std::vector<Shown> lines;
  for (const auto& [label, share, figure] : rows) {
    std::string bar;
    for (int at = 0; at < width; ++at) bar += at < std::lround(share * width) ? "█" : "·";
    lines.emplace_back(formatted("{:14} {} {:>4}", label, bar, figure));
  }
  picture(lines);
}

std::string Page::about(std::uint64_t /*address*/, std::string text) const { return text; }

std::string Page::about_loop(std::uint64_t /*address*/, std::string text) const { return text; }

void Page::table(const Table& table) {
  if (!table.rows.empty()) grid(Grid(table));
}

void Page::grid(const Grid& grid) {
  start_block();
  if (is_markdown())
    write_markdown_table(output_, grid);
  else
    write_terminal_table(output_, grid);
}

}  // namespace gfxocc
