#include "analysis/pressure/source_text.hpp"

#include <algorithm>

#include "gfxocc/cycles.hpp"
#include "gfxocc/pressure.hpp"

namespace gfxocc {
namespace {

std::pair<std::string_view, int> key_of(const SourceText& text) {
  return {text.location.file->path, text.location.line};
}

}  // namespace

const SourceText* QuotedLines::find(const Location& location) const {
  if (!location.file) return nullptr;
  const SourceText sought{location};
  const auto found = std::ranges::lower_bound(lines, key_of(sought), {}, key_of);
  return found != lines.end() && key_of(*found) == key_of(sought) ? &*found : nullptr;
}

QuotedLines machine::quote_lines(SourceFiles& files, const Kernel& kernel) {
  std::vector<Position> named;
  const auto add = [&](const auto& items) {
    for (const auto& item : items)
      if (item.location.file) named.push_back(files.position_of(item.location));
  };
  if (const Pressure* pressure = kernel.pressure.get()) {
    if (pressure->at) {
      add(pressure->at->frames);
      add(pressure->at->callee_frames);
    }
    add(pressure->live_from);
    add(pressure->lines);
  }
  if (kernel.cycles) add(kernel.cycles->lines);
  if (kernel.spill_code) {
    add(kernel.spill_code->spills);
    add(kernel.spill_code->private_scratch);
  }
  std::ranges::sort(named);
  named.erase(std::unique(named.begin(), named.end()), named.end());
  QuotedLines quoted;
  for (const Position position : named)
    if (std::string text = files.text_of(position); !text.empty() || files.has_changed(position))
      quoted.lines.push_back({files.location_of(position), std::move(text)});
  std::ranges::sort(quoted.lines, {}, key_of);
  return quoted;
}

}  // namespace gfxocc
