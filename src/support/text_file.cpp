#include "support/text_file.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

namespace gfxocc {

std::optional<Bytes> as_text(const Bytes& bytes) {
  const llvm::ArrayRef<char> raw(bytes.view().data(), bytes.size());
  // PowerShell and spreadsheets write UTF-16.
  if (llvm::hasUTF16ByteOrderMark(raw)) {
    std::string converted;
    if (!llvm::convertUTF16ToUTF8String(raw, converted)) return std::nullopt;
    return Bytes(std::move(converted));
  }
  if (contains(bytes.view().substr(0, 4096), std::string_view("\0", 1))) return std::nullopt;
  return bytes.starts_with("\xEF\xBB\xBF") ? bytes.from(3, "text") : bytes;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const llvm::StringRef line : llvm::split(text, '\n')) lines.emplace_back(line.rtrim('\r'));
  return lines;
}

std::optional<std::string_view> line_starting_with(std::string_view text, std::string_view word) {
  const llvm::StringRef whole = text;
  for (auto at = whole.find(word); at != llvm::StringRef::npos; at = whole.find(word, at + 1)) {
    const llvm::StringRef before = whole.take_front(at).rtrim(" \t");
    if (before.empty() || before.ends_with("\n") || before.ends_with("\r")) return text.substr(at);
  }
  return std::nullopt;
}

}  // namespace gfxocc
