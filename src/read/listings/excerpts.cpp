#include "read/listings/excerpts.hpp"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include <set>

#include "read/listings/expression.hpp"
#include "support/format.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using llvm::StringRef;
using Lines = std::span<const std::string_view>;

constexpr std::string_view bundle_marker = "# __CLANG_OFFLOAD_BUNDLE__";

bool starts(StringRef line, StringRef word) { return line.ltrim().starts_with(word); }

/// The preprocessor's `# 12 "file"`.
bool is_line_marker(StringRef line) {
  return line.consume_front("# ") && !line.empty() && llvm::isDigit(line.front());
}

bool looks_like_assembly(std::string_view line) {
  std::string_view rest = StringRef(line).split(';').first.split("//").first.trim();
  if (rest.empty() || rest.starts_with('#') || rest.starts_with("/*") || is_instruction_line(rest))
    return true;
  const std::string_view word = take_symbol(rest);
  return !word.empty() && ((word.size() > 1 && word[0] == '.' && llvm::isAlpha(word[1])) ||
                           rest == ":" || starts(rest, "="));
}

/// Where a new listing begins: at a bundle's marker, or where the last one would be repeated.
std::vector<std::size_t> boundaries_of(Lines lines) {
  std::vector<std::size_t> boundaries{0};
  std::set<std::string_view> kernels;
  std::size_t behind_metadata = 0;
  bool has_target = false;
  bool has_code = false;
  int depth = 0;
  const auto cut = [&](std::size_t at) {
    boundaries.push_back(at);
    kernels.clear();
    has_target = has_code = false;
  };
  for (const auto [at, line] : llvm::enumerate(lines)) {
    std::string_view rest = line;
    const StringRef word = take_symbol(rest);
    if (word.starts_with(".if") || word == ".macro") ++depth;
    if (word == ".endif" || word.starts_with(".endm")) depth = std::max(depth - 1, 0);
    if (depth > 0) continue;
    if (line.starts_with(bundle_marker)) cut(at + 1);
    if (word == ".amdgcn_target" && has_target && has_code) cut(at);
    if (word == ".amdhsa_kernel") {
      const std::string_view name = take_symbol(rest);
      if (kernels.contains(name) && behind_metadata > boundaries.back()) cut(behind_metadata);
      kernels.insert(name);
    }
    if (word == ".end_amdgpu_metadata") behind_metadata = at + 1;
    has_target |= word == ".amdgcn_target";
    has_code |= word.starts_with(".end_amd") || is_instruction_line(line);
  }
  boundaries.push_back(lines.size());
  return boundaries;
}

Lines without_surroundings(Lines lines) {
  const auto has = [&](StringRef piece) {
    return llvm::any_of(lines, [&](StringRef line) { return line.contains(piece); });
  };
  // A compiler starts with the target. People may put anything before it.
  const auto target = llvm::find_if(lines, [](StringRef l) { return starts(l, ".amdgcn_target"); });
  const bool has_macros = has(".macro") || has(".include");
  const auto first =
      target != lines.end() && has("; -- Begin function") && !has_macros &&
              !std::all_of(lines.begin(), target,
                           [](StringRef l) {
                             return l.trim().empty() || starts(l, ".") || is_line_marker(l);
                           })
          ? target
          : llvm::find_if(lines, [](StringRef line) {
              return !line.trim().empty() && looks_like_assembly(line);
            });
  lines = {first, lines.end()};
  if (has_macros) return lines;
  const auto last_certain = llvm::find_if(llvm::reverse(lines), [](StringRef line) {
    return starts(line, ".end_amd") || is_instruction_line(line);
  });
  if (last_certain == lines.rend()) return lines;
  const auto end = std::find_if_not(last_certain.base(), lines.end(), looks_like_assembly);
  // What follows a comment over several lines, or metadata that was cut short, is the listing's.
  const bool goes_on = std::any_of(last_certain.base(), end, [](StringRef line) {
    return starts(line, "/*") || line.contains("_metadata");
  });
  return goes_on ? lines : Lines(lines.begin(), end);
}

}  // namespace

std::string Excerpt::numbered(std::string_view path) const {
  return formatted(
      "{}{}\n", first_line == 1 ? "" : ListingLine{std::string(path), first_line}.marker(), text);
}

std::string ListingLine::marker() const {
  const bool is_quotable = path.find_first_of("\"\\\r\n") == std::string_view::npos;
  return formatted("# {} \"{}\"\n", number, is_quotable ? path : "listing");
}

void ListingLine::move_past(std::string_view line) {
  static const RE2 marker(R"re(# (\d+) "([^"]*)".*)re");
  ++number;
  if (is_line_marker(line)) RE2::FullMatch(line, marker, &number, &path);
}

std::vector<Excerpt> listings_in(std::string_view text) {
  const std::vector<std::string_view> all = lines_of(text);
  const std::vector<std::size_t> boundaries = boundaries_of(all);
  std::vector<Excerpt> listings;
  for (const auto [first, end] : llvm::zip(boundaries, llvm::drop_begin(boundaries))) {
    Lines lines = Lines(all).subspan(first, end - first);
    if (!lines.empty() && lines.back().starts_with(bundle_marker))
      lines = lines.first(lines.size() - 1);
    lines = without_surroundings(lines);
    if (lines.empty()) continue;
    const std::string_view excerpt(lines.front().data(), lines.back().data() + lines.back().size());
    if (has_listing_directive(excerpt) || has_include(excerpt))
      listings.push_back({excerpt, static_cast<std::size_t>(lines.data() - all.data()) + 1});
  }
  return listings;
}

bool has_listing_directive(std::string_view text) {
  return contains(text, ".amd") &&
         std::ranges::any_of(std::array{".amdgcn_target", ".amdhsa_kernel", ".amd_kernel_code_t",
                                        ".amdgpu_metadata", ".amdgpu_pal_metadata"},
                             [&](const char* directive) {
                               return line_starting_with(text, directive).has_value();
                             });
}

bool has_include(std::string_view text) { return line_starting_with(text, ".include").has_value(); }

bool is_instruction_line(std::string_view line) {
  const StringRef word = take_symbol(line);
  if (starts(line, ":") || starts(line, "=")) return false;
  const auto [family, rest] = word.split('_');
  return rest.empty() ? (word == "exp" || word == "export") && contains(line, ",")
                      : llvm::is_contained({"s", "v", "ds", "buffer", "tbuffer", "global", "flat",
                                            "scratch", "image", "lds", "tensor", "cluster"},
                                           family);
}

}  // namespace gfxocc
