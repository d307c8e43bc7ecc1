#include "analysis/cross_reference/excerpts.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

/// A longer stretch without code is left out, also inside a function.
constexpr std::uint32_t longest_gap = 20;

/// Debug information that lacks the inlined calls makes all lines look like one function's. What
/// stands between two functions mostly starts in the first column, as little in a body does: an
/// opening brace, a directive, and a label or a comment in assembly.
bool may_be_in_a_body(std::string_view line) {
  return line.empty() || llvm::StringRef(" \t{#.;").contains(line.front());
}

void fill_gap(SourceFiles& files, Position above, Position below, std::set<Position>& lines) {
  if (above.file != below.file || below.line - above.line > longest_gap + 1) return;
  std::vector<Position> gap;
  for (Position at{above.file, above.line + 1}; at < below; ++at.line) {
    if (!may_be_in_a_body(files.line_at(at).value_or(""))) return;
    gap.push_back(at);
  }
  lines.insert(gap.begin(), gap.end());
}

}  // namespace

void add_excerpts(SourceFiles& files, std::set<Position> lines,
                  std::span<const std::set<Position>> bodies, CrossReference& result) {
  for (const std::set<Position>& body : bodies) {
    Position above;
    for (const Position below : body) {
      if (above) fill_gap(files, above, below, lines);
      above = below;
    }
  }

  Position next;  // The line that would continue the last excerpt.
  for (const Position at : lines) {
    if (files.has_changed(at)) result.changed_files.insert(files.location_of(at).file->name);
    const std::optional<std::string_view> text = files.line_at(at);
    if (!text) continue;
    if (at != next) result.source.push_back({files.location_of(at)});
    result.source.back().lines.emplace_back(*text);
    next = {at.file, at.line + 1};
  }
}

}  // namespace gfxocc::machine
