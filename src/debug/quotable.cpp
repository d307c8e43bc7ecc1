#include "debug/quotable.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/SHA1.h>
#include <llvm/Support/SHA256.h>
#include <re2/re2.h>

#include "support/text_file.hpp"

namespace gfxocc::machine {
namespace {

bool hashes_to(llvm::StringRef text, llvm::StringRef checksum) {
  const llvm::ArrayRef<std::uint8_t> bytes = llvm::arrayRefFromStringRef(text);
  switch (checksum.size()) {
    case 40:
      return checksum.equals_insensitive(llvm::toHex(llvm::SHA1::hash(bytes)));
    case 64:
      return checksum.equals_insensitive(llvm::toHex(llvm::SHA256::hash(bytes)));
    default:
      return checksum.equals_insensitive(llvm::MD5::hash(bytes).digest());
  }
}

}  // namespace

bool has_source_extension(std::string_view path) {
  static const RE2 source(
      R"((?is).*\.(hip|cu|cuh|cl|clh|clcpp|[ch](pp|xx|\+\+)?|cc|hh|cppm|inc|inl|ipp|tpp|tcc|txx|)"
      R"(f|for|fpp|f\d\d|py|jl|rs|zig|mojo|chpl|hlsl|hlsli|glsl|comp|slang|wgsl|)"
      R"(ll|llir|mir|mlir|ttir|ttgir|s|asm|amdgcn|isa))",
      RE2::Latin1);
  return RE2::FullMatch(path, source);
}

bool has_checksum(const Bytes& file, std::string_view checksum) {
  if (hashes_to(file.view(), checksum)) return true;
  const std::optional<Bytes> text = as_text(file);
  if (!text) return false;
  const std::vector<std::string_view> lines = lines_of(text->view());
  for (const char* line_end : {"\n", "\r\n"})
    for (const char* mark : {"", "\xEF\xBB\xBF"})
      if (hashes_to(mark + llvm::join(lines, line_end), checksum)) return true;
  return false;
}

}  // namespace gfxocc::machine
