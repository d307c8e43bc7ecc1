#include "read/listings/expression.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "gfxocc/compiler.hpp"

namespace gfxocc {
namespace {

using Integer = std::int64_t;
using Arguments = std::span<const Integer>;

// Unsigned, so that overflow wraps.
Integer wrapped(std::uint64_t value) { return static_cast<Integer>(value); }
std::uint64_t bits(Integer value) { return static_cast<std::uint64_t>(value); }
MaybeInteger truth(bool value) { return value ? -1 : 0; }
bool can_divide(Integer a, Integer b) { return b != 0 && (b != -1 || a != INT64_MIN); }

struct Operator {
  std::string_view spelling;
  int precedence;
  MaybeInteger (*apply)(Integer, Integer);
};

// The GNU assembler's precedence, not C's: `&` and `|` bind tighter than `+`. Longer spellings
// come first.
// clang-format off
constexpr auto operators = std::to_array<Operator>({
    {"||", 1, [](Integer a, Integer b) -> MaybeInteger { return a != 0 || b != 0; }},
    {"&&", 2, [](Integer a, Integer b) -> MaybeInteger { return a != 0 && b != 0; }},
    {"<<", 6, [](Integer a, Integer b) -> MaybeInteger { return wrapped(bits(a) << (b & 63)); }},
    {">>", 6, [](Integer a, Integer b) -> MaybeInteger { return wrapped(bits(a) >> (b & 63)); }},
    {"==", 3, [](Integer a, Integer b) { return truth(a == b); }},
    {"!=", 3, [](Integer a, Integer b) { return truth(a != b); }},
    {"<=", 3, [](Integer a, Integer b) { return truth(a <= b); }},
    {">=", 3, [](Integer a, Integer b) { return truth(a >= b); }},
    {"<",  3, [](Integer a, Integer b) { return truth(a < b); }},
    {">",  3, [](Integer a, Integer b) { return truth(a > b); }},
    {"+",  4, [](Integer a, Integer b) -> MaybeInteger { return wrapped(bits(a) + bits(b)); }},
    {"-",  4, [](Integer a, Integer b) -> MaybeInteger { return wrapped(bits(a) - bits(b)); }},
    {"|",  5, [](Integer a, Integer b) -> MaybeInteger { return a | b; }},
    {"^",  5, [](Integer a, Integer b) -> MaybeInteger { return a ^ b; }},
    {"&",  5, [](Integer a, Integer b) -> MaybeInteger { return a & b; }},
    {"*",  6, [](Integer a, Integer b) -> MaybeInteger { return wrapped(bits(a) * bits(b)); }},
    {"/",  6, [](Integer a, Integer b) { return can_divide(a, b) ? MaybeInteger(a / b) : std::nullopt; }},
    {"%",  6, [](Integer a, Integer b) { return can_divide(a, b) ? MaybeInteger(a % b) : std::nullopt; }},
});
// clang-format on

/// LLVM 22 passes (slots, granule, file, generation, start, SGPRs, VGPRs). Later versions pass
/// the SGPR file, its granule and the trap handler's share, in one of three orders.
MaybeInteger occupancy_function(Arguments given) {
  if (given.size() != 7 && given.size() != 9 && given.size() != 10) return std::nullopt;
  const bool has_generation = given.size() != 9;
  const bool counts_are_last = given.size() == 9 && given[4] >= 512;
  const Arguments counts = counts_are_last ? given.last(2) : given.subspan(has_generation ? 5 : 4);
  const Arguments sgpr_file = counts_are_last ? given.subspan(4) : given.last(3);
  const Integer slots = given[0];
  if (slots == 0 || given[1] == 0 || (given.size() > 7 && counts[0] != 0 && sgpr_file[1] == 0))
    return std::nullopt;

  const auto fitting = [&](Integer file, Integer count, Integer granule, Integer extra) {
    return std::clamp<Integer>(file / (round_up(count, static_cast<int>(granule)) + extra), 1,
                               slots);
  };
  Integer waves = given[has_generation ? 4 : 3];
  if (counts[1] != 0) waves = std::min(waves, fitting(given[2], counts[1], given[1], 0));
  if (counts[0] == 0) return waves;
  if (given.size() > 7)
    return std::min(waves, fitting(sgpr_file[0], counts[0], sgpr_file[1], sgpr_file[2]));
  const int generation = static_cast<int>(given[3]) + 1;
  return std::min<Integer>(
      waves, generation >= 10 ? slots : sgpr_table_waves(generation, static_cast<int>(counts[0])));
}

MaybeInteger call(std::string_view name, Arguments given, const Target* target) {
  if (name == "max") return std::ranges::max(given);
  if (name == "min") return std::ranges::min(given);
  if (name == "or") return std::reduce(given.begin(), given.end(), Integer{0}, std::bit_or());

  // The rest take counts.
  if (std::ranges::any_of(given, [](Integer value) { return value < 0 || value > (1 << 30); }))
    return std::nullopt;
  const auto count = [&](std::size_t index) { return static_cast<int>(given[index]); };
  if (name == "alignto" && given.size() == 2 && given[1] > 0) return round_up(given[0], count(1));
  if (name == "occupancy") return occupancy_function(given);
  if (target == nullptr) return std::nullopt;
  if (name == "totalnumvgprs" && given.size() == 2 && given[0] < (1 << 20))
    return make_unit(*target).total_vgprs(count(1), count(0));
  if (name == "extrasgprs" && given.size() == 3)
    return extra_sgprs(*target, given[0] != 0, given[1] != 0, given[2] != 0);
  return std::nullopt;
}

class Parser {
 public:
  Parser(std::string_view text, const Target* target,
         const std::function<MaybeInteger(std::string_view)>& value_of)
      : rest_(text), target_(target), value_of_(value_of) {}

  MaybeInteger whole() {
    const MaybeInteger value = binary(1, 0);
    return rest_.trim().empty() ? value : std::nullopt;
  }

 private:
  bool take(std::string_view token) {
    rest_ = rest_.ltrim();
    return rest_.consume_front(token);
  }

  MaybeInteger binary(int least_precedence, int depth) {
    MaybeInteger left = unary(depth);
    while (left) {
      rest_ = rest_.ltrim();
      const auto* found = std::ranges::find_if(
          operators, [&](const Operator& o) { return rest_.starts_with(o.spelling); });
      if (found == operators.end() || found->precedence < least_precedence) break;
      take(found->spelling);
      const MaybeInteger right = binary(found->precedence + 1, depth + 1);
      left = right ? found->apply(*left, *right) : std::nullopt;
    }
    return left;
  }

  MaybeInteger unary(int depth) {
    if (depth > 64) return std::nullopt;
    for (const char sign : {'-', '+', '~', '!'}) {
      if (!take({&sign, 1})) continue;
      const MaybeInteger value = unary(depth + 1);
      if (!value || sign == '+') return value;
      if (sign == '!') return *value == 0;
      return sign == '~' ? ~*value : wrapped(0 - bits(*value));
    }
    if (take("(")) {
      const MaybeInteger value = binary(1, depth + 1);
      return take(")") ? value : std::nullopt;
    }
    if (std::uint64_t number = 0; !rest_.empty() && llvm::isDigit(rest_.front()))
      return rest_.consumeInteger(0, number) ? std::nullopt : MaybeInteger(wrapped(number));
    return symbol_or_call(depth);
  }

  MaybeInteger symbol_or_call(int depth) {
    std::string_view rest = rest_;
    const std::string_view name = take_symbol(rest);
    rest_ = rest;
    if (name.empty()) return std::nullopt;
    if (!take("(")) return value_of_(name);
    std::vector<Integer> arguments;
    do {
      const MaybeInteger argument = binary(1, depth + 1);
      if (!argument) return std::nullopt;
      arguments.push_back(*argument);
    } while (take(","));
    return take(")") ? call(name, arguments, target_) : std::nullopt;
  }

  llvm::StringRef rest_;
  const Target* target_;
  const std::function<MaybeInteger(std::string_view)>& value_of_;
};

}  // namespace

std::string_view take_symbol(std::string_view& text) {
  llvm::StringRef rest = llvm::StringRef(text).ltrim();
  llvm::StringRef symbol;
  if (rest.consume_front("\"")) {
    std::tie(symbol, rest) = rest.split('"');
  } else {
    symbol = rest.take_while(
        [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; });
    rest = rest.drop_front(symbol.size());
  }
  text = rest;
  return {symbol.data(), symbol.size()};
}

std::vector<std::string_view> symbols_in(std::string_view text) {
  std::vector<std::string_view> symbols;
  while (!text.empty()) {
    const std::string_view word = take_symbol(text);
    if (word.empty())
      text.remove_prefix(text.empty() ? 0 : 1);
    else if (!llvm::isDigit(word.front()) && !text.starts_with('('))
      symbols.push_back(word);
  }
  return symbols;
}

MaybeInteger evaluate(std::string_view text, const Target* target,
                      const std::function<MaybeInteger(std::string_view)>& value_of) {
  return Parser(text, target, value_of).whole();
}

}  // namespace gfxocc
