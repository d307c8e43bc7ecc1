#include "render/rules/explanation.hpp"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include "render/rules/rule_page.hpp"
#include "render/text/page.hpp"
#include "support/format.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using llvm::StringRef;

/// A link to another page of the manual leads nowhere from here, so only its words stay.
std::string without_local_links(std::string_view markdown) {
  static const RE2 link(R"(\[([^\]\[]+)\]\([\w./-]+\.md(?:#[\w-]+)?\))");
  std::string text(markdown);
  RE2::GlobalReplace(&text, link, R"(\1)");
  return text;
}

/// Lays out the little Markdown that the pages use: headings, paragraphs, lists, tables and code.
class PageLayout {
 public:
  PageLayout(Page& page, std::string_view markdown) : page_(page), lines_(lines_of(markdown)) {}

  void write(std::string_view summary) {
    while (next_ < lines_.size()) {
      const StringRef line = lines_[next_];
      if (line.starts_with("# "))
        page_.paragraph(formatted("{}: {}", take().drop_front(2).str(), summary), Tone::strong);
      else if (line.starts_with("#"))
        page_.section(take().ltrim("# "));
      else if (line.starts_with("```"))
        write_code();
      else if (line.starts_with("|"))
        write_table();
      else if (line.starts_with("- "))
        write_list();
      else if (line.empty())
        take();
      else
        page_.paragraph(take_prose());
    }
  }

 private:
  StringRef take() { return lines_[next_++]; }

  [[nodiscard]] bool next_starts_with(std::string_view start) const {
    return next_ < lines_.size() && lines_[next_].starts_with(start);
  }

  std::string take_prose() {
    std::string text = take().str();
    while (next_ < lines_.size() && !lines_[next_].empty() && !next_starts_with("- ") &&
           !next_starts_with("```"))
      text += ' ' + take().trim().str();
    RE2::GlobalReplace(&text, R"(\*\*)", "");
    return text;
  }

  void write_code() {
    std::vector<Shown> code;
    take();
    while (next_ < lines_.size()) {
      const StringRef line = take();
      if (line.starts_with("```")) break;
      code.emplace_back(line.empty() ? "" : "    " + line.str());
    }
    page_.picture(code);
  }

  void write_list() {
    std::vector<std::string> items;
    while (next_starts_with("- ")) items.push_back(take_prose().substr(2));
    page_.bullets(items);
  }

  void write_table() {
    const auto take_cells = [&] { return llvm::split(take().trim().trim('|'), '|'); };
    Table table;
    for (const StringRef cell : take_cells()) table.headings.push_back({cell.trim().str()});
    if (next_starts_with("|")) take();  // The rule under the headings.
    while (next_starts_with("|")) {
      std::vector<Shown>& row = table.rows.emplace_back();
      for (const StringRef cell : take_cells()) row.emplace_back(cell.trim().str());
      row.resize(table.headings.size());
    }
    page_.table(table);
  }

  Page& page_;
  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
};

}  // namespace

void write_rule(Page& page, AdviceCode code) {
  const std::string markdown = without_local_links(rule_page(name_of(code)));
  PageLayout(page, markdown).write(advice_kinds.at(static_cast<std::size_t>(code)).summary);
}

void write_rule(const Output& output, AdviceCode code) {
  if (output.format == Format::markdown)
    return output.write(without_local_links(rule_page(name_of(code))));
  Page page(output);
  write_rule(page, code);
}

std::string rule_text(AdviceCode code, Format format) {
  std::string text;
  write_rule({.format = format, .write = [&](std::string_view piece) { text += piece; }}, code);
  return text;
}

}  // namespace gfxocc
