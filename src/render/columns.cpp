#include "render/columns.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <charconv>

#include "render/escape.hpp"
#include "render/json_document.hpp"
#include "support/format.hpp"

namespace gfxocc {

std::string Cell::text() const {
  return std::visit(llvm::makeVisitor([](std::monostate) -> std::string { return "?"; },
                                      [](const Words& words) { return llvm::join(words, " "); },
                                      [](const auto& value) { return formatted("{}", value); }),
                    value_);
}

void Cell::write_json(llvm::json::OStream& json) const {
  std::visit(llvm::makeVisitor([&](std::monostate) { json.value(nullptr); },
                               [&](bool value) { json.value(value); },
                               [&](std::int64_t value) { json.value(value); },
                               // The shortest digits that read back as the same number.
                               [&](double) { json.rawValue(text()); },
                               [&](const Words& words) {
                                 json.array([&] {
                                   for (const std::string_view word : words)
                                     json.value(json_text(word));
                                 });
                               },
                               [&](const auto& value) { json.value(json_text(value)); }),
             value_);
}

void Cell::append_csv(std::string& out) const {
  const auto append_number = [&](auto number) {
    std::array<char, 32> digits{};
    out.append(digits.data(),
               std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  };
  std::visit(
      llvm::makeVisitor([](std::monostate) {}, [&](bool value) { out += value ? "true" : "false"; },
                        [&](std::int64_t value) { append_number(value); },
                        [&](double value) { append_number(value); },
                        [&](const Words&) { append_csv_field(text(), out); },
                        [&](const auto& value) { append_csv_field(value, out); }),
      value_);
}

void add_column(Table& table, Heading heading, Presence presence, std::vector<Shown> cells) {
  const auto all_among = [&](std::initializer_list<std::string_view> dull) {
    return llvm::all_of(cells,
                        [&](const Shown& cell) { return llvm::is_contained(dull, cell.text); });
  };
  if (cells.empty() || (presence == Presence::if_known && all_among({"?", ""})) ||
      (presence == Presence::if_any && all_among({"?", "", "0"})) ||
      (presence == Presence::if_varies && all_among({cells.front().text})))
    return;
  table.headings.push_back(std::move(heading));
  table.rows.resize(cells.size());
  for (auto [row, cell] : llvm::zip(table.rows, cells)) row.push_back(std::move(cell));
}

}  // namespace gfxocc
