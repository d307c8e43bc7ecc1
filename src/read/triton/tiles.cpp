#include "read/triton/tiles.hpp"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include "support/text_file.hpp"

namespace gfxocc {
namespace {

std::string dot_shapes(std::string_view ttir) {
  constexpr std::size_t most = 3;
  // Older versions quote the name, and put the operands' types in brackets.
  static const RE2 dot(
      R"(tt\.dot["\s].*?: \(?tensor<(?:\d+x)+?(\d{1,9})x\D.*-> tensor<((?:\d{1,9}x){2,3}))");
  std::vector<std::string> shapes;
  for (const llvm::StringRef line : lines_of(ttir)) {
    std::string depth;
    std::string result;
    if (shapes.size() < most && line.contains("tt.dot") &&
        RE2::PartialMatch(std::string_view(line), dot, &depth, &result) &&
        !llvm::is_contained(shapes, result + depth))
      shapes.push_back(result + depth);
  }
  return llvm::join(shapes, "+");
}

std::string largest_tensor(std::string_view ttir) {
  constexpr std::size_t longest_shape = 40;
  llvm::StringRef largest;
  double most = 0;
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(ttir, "tensor<"))) {
    const llvm::StringRef start = rest.take_front(longest_shape);
    const llvm::StringRef shape =
        start.take_front(start.find_first_not_of("0123456789x")).rtrim('x');
    double size = 1;
    for (const llvm::StringRef side : llvm::split(shape, 'x')) {
      unsigned length = 0;
      size *= llvm::to_integer(side, length, 10) ? length : 0;
    }
    if (size > most) std::tie(most, largest) = std::pair(size, shape);
  }
  return largest.str();
}

}  // namespace

std::string tile_shapes(std::string_view ttir) {
  const std::string dots = dot_shapes(ttir);
  return dots.empty() ? largest_tensor(ttir) : dots;
}

}  // namespace gfxocc
