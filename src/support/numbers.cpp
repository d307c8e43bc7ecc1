#include "support/numbers.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringRef.h>

#include <cmath>

#include "support/bounds.hpp"

namespace gfxocc {

std::optional<ByteCount> parse_size(std::string_view text) {
  const llvm::StringRef whole = llvm::StringRef(text).trim();
  const llvm::StringRef digits =
      whole.take_while([](char c) { return llvm::isDigit(c) || c == '.'; });
  const std::string unit = whole.drop_front(digits.size()).trim().lower();
  double number = 0;
  if (digits.empty() || digits.getAsDouble(number)) return std::nullopt;

  if (!unit.empty() && unit != "b") {
    const std::size_t power = std::string_view("kmgt").find(unit.front());
    const std::string_view rest = std::string_view(unit).substr(1);
    if (power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib"))
      return std::nullopt;
    number = std::ldexp(number, 10 * static_cast<int>(power + 1));
  } else if (digits.contains('.')) {
    return std::nullopt;  // "32.768" may be a thousands separator.
  }
  if (number > 0x1p50 || number != std::floor(number)) return std::nullopt;
  return static_cast<ByteCount>(number);
}

std::optional<Range> parse_range(std::string_view text, std::string_view separator) {
  const llvm::StringRef whole = text;
  const auto [low, high] =
      whole.contains(separator) ? whole.split(separator) : std::pair(whole, whole);
  Range range;
  if (low.trim().getAsInteger(10, range.min) || high.trim().getAsInteger(10, range.max) ||
      range.min < 1 || range.min > range.max || range.max > largest_workgroup_size)
    return std::nullopt;
  return range;
}

}  // namespace gfxocc
