#include "render/json_document.hpp"

#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr auto error_columns = std::to_array<Column<Error>>({
    {"file", [](const Error& e) -> Cell { return e.file; }},
    {"member", [](const Error& e) -> Cell { return e.member; }},
    {"message", [](const Error& e) -> Cell { return e.message; }},
});

}  // namespace

llvm::json::Value json_text(std::string_view text) {
  // LLVM repairs the text by itself, but a build with assertions aborts first.
  if (llvm::json::isUTF8(text)) return llvm::StringRef(text);
  return llvm::json::fixUTF8(text);
}

JsonDocument::JsonDocument(const Output& output) : output_(output) {
  output_.write(formatted("{{\"schema\": {}", json_schema));
}

void JsonDocument::value(std::string_view key, std::string_view text) {
  output_.write(formatted(",\n \"{}\": {}", key, llvm::formatv("{0}", json_text(text)).str()));
}

void JsonDocument::list(std::string_view key, std::size_t count,
                        const std::function<void(std::size_t, std::string&)>& append_item) {
  open_list(key);
  write_each(output_, count, [&](std::size_t index, std::string& out) {
    out += item_separator.substr(index == 0 ? 1 : 0);
    append_item(index, out);
  });
  close_list(count == 0);
}

void JsonDocument::open_list(std::string_view key) {
  output_.write(formatted(",\n \"{}\": [", key));
}

void JsonDocument::close_list(bool is_empty) { output_.write(is_empty ? "]" : "\n ]"); }

void JsonDocument::finish(std::span<const Error> errors) {
  list<Error>("errors", error_columns, errors);
  output_.write("}\n");
}

}  // namespace gfxocc
