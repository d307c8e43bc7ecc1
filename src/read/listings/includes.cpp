#include "read/listings/includes.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <filesystem>

#include "read/listings/excerpts.hpp"
#include "read/listings/expression.hpp"
#include "read/listings/listing.hpp"
#include "read/listings/machine_code.hpp"
#include "read/listings/outline.hpp"
#include "support/input_error.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_included_bytes = 256 << 20;
// About what it costs to open a file, however small.
constexpr std::size_t cost_of_include = 4096;
constexpr std::size_t deepest_include = 64;

std::string normal_path(const std::filesystem::path& path) {
  return path.lexically_normal().generic_string();
}

Bytes text_at(const FileTree& tree, const std::string& path) {
  const Bytes file = tree.open(path).value_or(Bytes());
  const std::optional<Bytes> text = as_text(file);
  if (!text && file.size() != 0) damaged(formatted("the included file {} is not text", path));
  return text.value_or(Bytes());
}

class Joiner {
 public:
  explicit Joiner(const Place& place) : place_(place), open_{normal_path(place.path)} {}

  void append(std::string_view text, ListingLine at) {
    const std::string code = without_comments(text);
    int macro_depth = 0;
    for (const auto [line, original] : llvm::zip(lines_of(code), lines_of(text))) {
      std::string_view rest = line;
      const std::string_view word = take_symbol(rest);
      if (llvm::is_contained({".macro", ".rept", ".irp", ".irpc"}, word)) ++macro_depth;
      if (llvm::is_contained({".endm", ".endmacro", ".endr"}, word)) --macro_depth;
      const auto path = word == ".include" && macro_depth == 0 ? find(rest) : std::nullopt;
      if (!path) {
        joined_.text.append(original) += '\n';
      } else {
        // The line's comments stay, since one may run on over several lines.
        joined_.text.append(original.substr(0, line.find(".include"))) += '\n';
        include(*path);
        joined_.text += at.marker();
        joined_.text.append(original.substr(line.rfind('"') + 1)) += '\n';
      }
      at.move_past(original);
    }
  }

  JoinedListing take() { return std::move(joined_); }

 private:
  /// Beside the listing, beside the file that names it, or from the current folder.
  [[nodiscard]] std::optional<std::string> find(llvm::StringRef operand) const {
    operand = operand.trim();
    if (!operand.consume_front("\"") || !operand.consume_back("\"")) return std::nullopt;
    for (const std::string& neighbour : {open_.front(), open_.back(), std::string()}) {
      std::string path =
          normal_path(std::filesystem::path(neighbour).parent_path() / operand.str());
      if (!place_.tree->has(path)) continue;
      return llvm::is_contained(open_, path) ? std::nullopt : std::optional(std::move(path));
    }
    return std::nullopt;
  }

  void include(const std::string& path) {
    const Bytes text = text_at(*place_.tree, path);
    spent_ += text.size() + cost_of_include;
    if (spent_ > most_included_bytes || open_.size() > deepest_include)
      fail("the files that it includes add up to over {} MiB, or lie over {} deep",
           most_included_bytes >> 20, deepest_include);
    joined_.included.insert(path);
    joined_.text += ListingLine{path}.marker();
    open_.push_back(path);
    append(text.view(), {path});
    open_.pop_back();
  }

  const Place& place_;
  std::vector<std::string> open_;  ///< The listing, and the includes that lead to the current one.
  std::size_t spent_ = 0;
  JoinedListing joined_;
};

std::set<std::string> kernel_names_in(std::string_view text) {
  std::set<std::string> names;
  for (DescriptorBlock& block : read_outline(text, std::nullopt).descriptors)
    names.insert(std::move(block.name));
  return names;
}

}  // namespace

JoinedListing with_includes(std::string text, const Place& place) {
  if (!place.tree || !has_include(text)) return {std::move(text)};
  Joiner joiner(place);
  joiner.append(text, {listing_path(place)});
  return joiner.take();
}

void IncludedFiles::add_those_of(const Place& file) try {
  // Of files that include each other, the first is kept.
  if (!file.tree ||
      !llvm::is_contained({".s", ".asm", ".inc"}, llvm::sys::path::extension(file.path).lower()) ||
      has(file.path))
    return;
  const Bytes text = text_at(*file.tree, file.path);
  if (!has_include(text.view()) || !is_listing({text, file})) return;
  const JoinedListing joined = with_includes(std::string(text.view()), file);
  std::optional<std::set<std::string>> assembled;
  for (const std::string& path : joined.included) {
    if (has(path)) continue;
    // An include under a condition that does not hold leaves the file's kernels out.
    const std::set<std::string> own = kernel_names_in(text_at(*file.tree, path).view());
    if (!own.empty() && !assembled) assembled = kernel_names_in(joined.text);
    if (own.empty() || std::ranges::includes(*assembled, own)) paths_.insert(path);
  }
} catch (const InputError&) {
  return;  // The file's own reader reports it.
}

bool IncludedFiles::has(const std::string& path) const {
  return !paths_.empty() && paths_.contains(normal_path(path));
}

void drop_included_files(std::vector<PendingPart>& files) {
  IncludedFiles included;
  for (const PendingPart& file : files) included.add_those_of(file.place);
  std::erase_if(files, [&](const PendingPart& file) { return included.has(file.place.path); });
}

}  // namespace gfxocc
