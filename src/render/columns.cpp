#include "render/columns.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <charconv>
#include <cmath>

#include "render/escape.hpp"
#include "render/json_document.hpp"
#include "support/format.hpp"

namespace gfxocc {

namespace {

using namespace std::string_view_literals;

void append_scalar(bool value, std::string& out) { out += value ? "true"sv : "false"sv; }

void append_scalar(std::int64_t value, std::string& out) {
  // Most counts are a single digit.
  if (value >= 0 && value < 10) return out.push_back(static_cast<char>('0' + value));
  std::array<char, 24> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

/// The shortest digits that read back as the same number.
void append_scalar(double value, std::string& out) {
  if (std::abs(value) < 0x1p53 && value == std::floor(value))
    return append_scalar(static_cast<std::int64_t>(value), out);
  out += formatted("{}", value);
}

void append_json_string(std::string_view text, std::string& out) {
  if (is_plain_string(text))
    ((out += '"') += text) += '"';
  else
    append_json([&](llvm::json::OStream& json) { json.value(json_text(text)); }, out);
}

}  // namespace

std::string Cell::text() const {
  return std::visit(llvm::makeVisitor([](std::monostate) -> std::string { return "?"; },
                                      [](const Words& words) { return llvm::join(words, " "); },
                                      [](const auto& value) { return formatted("{}", value); }),
                    value_);
}

void Cell::append_json(std::string& out) const {
  std::visit(llvm::makeVisitor([&](std::monostate) { out += "null"sv; },
                               [&](const Words& words) {
                                 out += '[';
                                 for (const std::string_view& word : words) {
                                   if (&word != words.data()) out += ',';
                                   append_json_string(word, out);
                                 }
                                 out += ']';
                               },
                               [&](const std::string& value) { append_json_string(value, out); },
                               [&](std::string_view value) { append_json_string(value, out); },
                               [&](auto value) { append_scalar(value, out); }),
             value_);
}

void Cell::append_csv(std::string& out) const {
  std::visit(llvm::makeVisitor([](std::monostate) {},
                               [&](const Words& words) {
                                 if (words.size() == 1) return append_csv_field(words.front(), out);
                                 if (!words.empty()) append_csv_field(llvm::join(words, " "), out);
                               },
                               [&](const std::string& value) { append_csv_field(value, out); },
                               [&](std::string_view value) { append_csv_field(value, out); },
                               [&](auto value) { append_scalar(value, out); }),
             value_);
}

void append_json(llvm::function_ref<void(llvm::json::OStream&)> write, std::string& out) {
  llvm::raw_string_ostream stream(out);
  stream.SetBufferSize(512);
  llvm::json::OStream json(stream);
  write(json);
  json.flush();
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
