#include "analysis/pressure/source_text.hpp"

#include <algorithm>

namespace gfxocc {
namespace {

std::pair<std::string_view, int> key_of(const SourceText& text) {
  return {text.location.file->path, text.location.line};
}

const SourceText* entry_for(const Pressure& pressure, const Location& location) {
  if (!location.file) return nullptr;
  const SourceText sought{location};
  const auto found = std::ranges::lower_bound(pressure.source, key_of(sought), {}, key_of);
  return found != pressure.source.end() && key_of(*found) == key_of(sought) ? &*found : nullptr;
}

}  // namespace

std::string_view Pressure::text_of(const Location& location) const {
  const SourceText* entry = entry_for(*this, location);
  return entry != nullptr ? entry->text : std::string_view();
}

bool machine::has_changed(const Pressure& pressure, const Location& location) {
  const SourceText* entry = entry_for(pressure, location);
  return entry != nullptr && entry->text.empty();
}

void machine::read_source(SourceFiles& files, Pressure& pressure) {
  std::vector<Position> named;
  const auto add = [&](const auto& items) {
    for (const auto& item : items)
      if (item.location.file) named.push_back(files.position_of(item.location));
  };
  if (pressure.at) {
    add(pressure.at->frames);
    add(pressure.at->callee_frames);
  }
  add(pressure.live_from);
  add(pressure.lines);
  add(pressure.spills);
  add(pressure.private_scratch);
  std::ranges::sort(named);
  named.erase(std::unique(named.begin(), named.end()), named.end());
  for (const Position position : named)
    if (std::string text = files.text_of(position); !text.empty() || files.has_changed(position))
      pressure.source.push_back({files.location_of(position), std::move(text)});
  std::ranges::sort(pressure.source, {}, key_of);
}

}  // namespace gfxocc
