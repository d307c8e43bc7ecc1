#include "render/html/blocks.hpp"

#include <cmath>

#include "support/format.hpp"

namespace gfxocc::html {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

constexpr std::size_t most_rows = 500;

Value owned(std::string_view text) { return json_text(text).getAsString()->str(); }

Value value_of(const Shown& shown) { return Array{owned(shown.text), owned(name_of(shown.tone))}; }

class BlockList final : public Page {
 public:
  BlockList(const Output& output, bool has_pictures) : Page(output), has_pictures_(has_pictures) {}

  void title(std::string_view /*text*/) override {}
  void section(std::string_view text) override { section_ = text; }

  /// web/src/prose.js takes the address out again.
  [[nodiscard]] std::string about(std::uint64_t address, std::string text) const override {
    return formatted("\x1f{}\x1f{}", address, text);
  }

  [[nodiscard]] std::string about_loop(std::uint64_t address, std::string text) const override {
    return formatted("\x1f{}L\x1f{}", address, text);
  }

  void picture(const std::vector<Shown>& lines) override {
    if (!has_pictures_) return section_.clear();
    Array texts;
    for (const Shown& line : lines) texts.push_back(owned(line.text));
    add(Object{{"kind", "picture"}, {"lines", std::move(texts)}});
  }

  void bars(const std::vector<Bar>& rows) override {
    Array values;
    for (const auto& [label, share, figure] : rows)
      values.push_back(Array{owned(label), std::lround(100 * share), owned(figure)});
    add(Object{{"kind", "bars"}, {"rows", std::move(values)}});
  }

  void paragraph(std::string_view text, Tone tone) override {
    add(Object{{"kind", "paragraph"}, {"text", value_of({std::string(text), tone})}});
  }

  void bullets(const std::vector<std::string>& items) override {
    if (!items.empty()) add(Object{{"kind", "bullets"}, {"items", texts_of(items)}});
  }

  void facts(const Facts& rows) override {
    Array pairs;
    for (const auto& [label, value] : rows) pairs.push_back(Array{owned(label), value_of(value)});
    add(Object{{"kind", "facts"}, {"rows", std::move(pairs)}});
  }

  void table(const Table& table) override {
    const std::size_t length = table.rows.size();
    if (length == 0) return;
    Array rows;
    for (const std::vector<Shown>& row : std::span(table.rows).first(std::min(length, most_rows))) {
      Array cells;
      for (const Shown& cell : row) cells.push_back(value_of(cell));
      rows.push_back(std::move(cells));
    }
    add(Object{{"kind", "table"}, {"headings", headings_of(table)}, {"rows", std::move(rows)}});
    if (length > most_rows)
      paragraph(formatted("These are the first {} of {}; JSON has them all.", most_rows, length),
                Tone::faint);
  }

  Array blocks;

 private:
  void add(Object block) {
    if (!section_.empty()) blocks.push_back(Object{{"kind", "section"}, {"text", owned(section_)}});
    section_.clear();
    blocks.push_back(std::move(block));
  }

  bool has_pictures_;
  std::string section_;  ///< It waits until it has something to show.
};

}  // namespace

std::string_view name_of(Tone tone) {
  constexpr std::array tones{"plain", "strong", "faint", "good", "warning", "bad"};
  return tones.at(static_cast<std::size_t>(tone));
}

Array texts_of(std::span<const std::string> texts) {
  Array values;
  for (const std::string& text : texts) values.push_back(owned(text));
  return values;
}

Array headings_of(const Table& table) {
  constexpr std::array fits{"left", "right", "name"};
  Array headings;
  for (const auto& [text, fit] : table.headings)
    headings.push_back(
        Object{{"text", owned(text)}, {"fit", fits.at(static_cast<std::size_t>(fit))}});
  return headings;
}

Array blocks_of(llvm::function_ref<void(Page&)> write, BlockOptions options) {
  const Output output{.format = Format::html, .show_all = options.has_all_rows};
  BlockList list(output, options.has_pictures);
  write(list);
  return std::move(list.blocks);
}

}  // namespace gfxocc::html
