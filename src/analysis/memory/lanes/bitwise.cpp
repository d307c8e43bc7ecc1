// Masks and right shifts do not distribute over a sum, because of its carries. They are worked out
// where known bits show that the lanes' numbers and the uniform term cannot carry into each other,
// or else by trying the few cases of the bits that they share:
//
//     (lane + 64u) & 31    is  lane & 31, whatever u is
//     (lane + u) & 3       is  one of four rotations of 0, 1, 2, 3: a case for each u & 3
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>

#include "analysis/memory/lanes/algebra.hpp"

namespace gfxocc::machine {
namespace {

// Lanes on both sides of a wrap at this many bits would be 16 MiB apart, which no LDS access is.
constexpr int bits_that_never_wrap = 24;

/// Spreads the low bits of `value` over the places that `places` has.
Word deposited(Word value, Word places) {
  Word result = 0;
  for (; places != 0; places &= places - 1, value >>= 1)
    if ((value & 1) != 0) result |= places & ~(places - 1);
  return result;
}

Word shifted_right(Word value, Word count, bool is_signed) {
  return is_signed ? static_cast<Word>(static_cast<std::int32_t>(value) >> (count & 31))
                   : value >> (count & 31);
}

Uniform derived(Uniform from, std::uint64_t how, Word bits) {
  if (bits == 0) return {};
  return {.name = Algebra::hash_names(from.name, how),
          .bits = bits,
          .headroom = from.headroom,
          .wave_zeros = from.is_alike_in_all_waves() ? Uniform::in_all_waves : std::uint8_t{0}};
}

Uniform bits_in(Uniform uniform, Word mask) {
  return (uniform.bits & ~mask) == 0 ? uniform : derived(uniform, mask, uniform.bits & mask);
}

}  // namespace

std::optional<Term> Algebra::separated(const Term& term) {
  if (!term.uniform) return term;
  const KnownBits known = known_bits_of(term);
  if ((known.any & term.uniform.bits) == 0) return term;
  const Word low = bits_below(term.uniform.zeros());
  if ((known.varying() & ~low) != 0) return std::nullopt;
  Term result = bitwise_of_numbers(Bitwise::bit_and, term, low);
  const Word high = known.every & ~low;
  result.uniform = sum_of(term.uniform, {hash_names(high, 0), high});
  return result;
}

std::optional<Term> Algebra::enumerated(const Term& term, Word bits) {
  bits &= term.uniform.bits;
  if (bits == 0) return term;
  if (term.cases > 1 || std::popcount(bits) > budget::case_bits) return std::nullopt;
  const int cases = 1 << std::popcount(bits);
  Term result;
  Word* numbers = allocate(result, cases);
  for (int each = 0; each < cases; ++each) {
    const Word added = deposited(each, bits);
    for (int lane = 0; lane < wave_size; ++lane) *numbers++ = term.at(lane) + added;
  }
  result.choice = hash_names(term.uniform.name, bits);
  result.uniform = bits_in(term.uniform, ~bits);
  return result;
}

/// As the uniform term grows the lanes wrap one by one, highest first: a case for each.
std::optional<Term> Algebra::low_bits_of_sum(const Term& term, int count) {
  const Word mask = bits_below(count);
  Term result = term;
  if (count >= bits_that_never_wrap) {
    if (widest_distance(term) >= std::int64_t{1} << (count - 2)) return std::nullopt;
    result.uniform = new_uniform(~bits_below(std::min(term.uniform.zeros(), count))).uniform;
    return result;
  }
  if (term.cases > 1) return std::nullopt;
  llvm::SmallVector<Word, most_lanes> limits;
  each_lane(active, [&](int lane) { limits.push_back(term.at(lane) & mask); });
  llvm::sort(limits);
  limits.erase(llvm::unique(limits), limits.end());
  limits.push_back(mask + 1);
  result = {};
  Word* numbers = allocate(result, static_cast<int>(limits.size()));
  const Word* given = row(term, 0, 0);
  for (const Word limit : limits) {
    for (const Word whole : llvm::ArrayRef(given, wave_size)) {
      const Word number = whole & mask;
      *numbers++ = number >= limit ? number - mask - 1 : number;
    }
  }
  result.choice = new_name();
  result.uniform = bits_in(term.uniform, mask);
  return result;
}

std::optional<Term> Algebra::bitwise_of_sum(Bitwise kind, const Term& sum, const Term& plain) {
  const KnownBits other = known_bits_of(plain);
  const Word touched = kind == Bitwise::bit_and ? ~other.every : other.any;
  const Word below_uniform = bits_below(sum.uniform.zeros());
  Term numbers = sum;
  numbers.uniform = {};
  if ((touched & ~below_uniform) == 0)
    return with_uniform(bitwise_of_numbers(kind, numbers, plain), sum.uniform, {}, {});
  if (kind == Bitwise::bit_xor && plain.is_constant(all_bits)) return invert(sum);

  // No bit of a sum depends on a higher one.
  const int count = kind == Bitwise::bit_and ? static_cast<int>(std::bit_width(other.any)) : 32;
  if (std::optional<Term> tried = enumerated(sum, bits_below(count))) {
    tried->uniform = {};
    return bitwise_of_numbers(kind, *tried, plain);
  }
  if (kind != Bitwise::bit_and || (touched & bits_below(count) & ~below_uniform) != 0)
    return std::nullopt;
  Term kept = bitwise_of_numbers(kind, numbers, bit_or(plain, ~bits_below(count)));
  if (kept.is_unknown()) return kept;
  kept.uniform = sum.uniform;
  return low_bits_of_sum(kept, count);
}

std::optional<Term> Algebra::bitwise_of_separated(Bitwise kind, Term left, Term right) {
  const Word varying = known_bits_of(left).varying() | known_bits_of(right).varying();
  for (Term* each : {&left, &right}) {
    const std::optional<Term> tried = enumerated(*each, varying);
    if (!tried) return std::nullopt;
    *each = *tried;
  }
  const KnownBits a = known_bits_of(left);
  const KnownBits b = known_bits_of(right);
  const Word shared = left.uniform.bits | right.uniform.bits;
  if (((a.varying() | b.varying()) & shared) != 0) return std::nullopt;

  Uniform uniform;
  const Uniform lone = left.uniform ? left.uniform : right.uniform;
  const Word constant = (left.uniform ? b.any : a.any) & shared;
  const bool is_lone = !left.uniform || !right.uniform;
  if (kind == Bitwise::bit_and && is_lone)
    uniform = bits_in(lone, constant);
  else if (kind == Bitwise::bit_and)
    uniform =
        new_uniform((a.any | left.uniform.bits) & (b.any | right.uniform.bits) & shared).uniform;
  else
    uniform = is_lone && constant == 0 ? lone : new_uniform(shared).uniform;
  left.uniform = right.uniform = {};
  return with_uniform(bit_and(bitwise_of_numbers(kind, left, right), ~shared), uniform, {}, {});
}

Term Algebra::bitwise_of_numbers(Bitwise kind, const Term& left, const Term& right) {
  if (kind == Bitwise::bit_and) return map([](Word a, Word b, Word) { return a & b; }, left, right);
  if (kind == Bitwise::bit_or) return map([](Word a, Word b, Word) { return a | b; }, left, right);
  return map([](Word a, Word b, Word) { return a ^ b; }, left, right);
}

Term Algebra::bitwise(Bitwise kind, const Term& left, const Term& right) {
  has_assumed_signs |= left.role == Role::assumed_sign || right.role == Role::assumed_sign;
  const Word neutral = kind == Bitwise::bit_and ? all_bits : 0;
  if (left.is_constant(neutral)) return right;
  if (right.is_constant(neutral)) return left;
  if (left.is_plain() && right.is_plain()) return bitwise_of_numbers(kind, left, right);
  if (left.polynomial) return bitwise_of_polynomial(kind, left, right);
  if (right.polynomial) return bitwise_of_polynomial(kind, right, left);
  const auto give_up = [&] { return opaque(Uncertainty::runtime_arithmetic, {left, right}); };

  if ((left.unknown_bits | right.unknown_bits) != 0) {
    const auto is_simple = [](const Term& term) {
      return !term.is_unknown() && !term.uniform && term.cases == 1;
    };
    if (!is_simple(left) || !is_simple(right)) return give_up();
    Term result = bitwise_of_numbers(kind, left, right);
    result.unknown_bits = left.unknown_bits | right.unknown_bits;
    if (kind == Bitwise::bit_and)
      result.unknown_bits &= (known_bits_of(left).any | left.unknown_bits) &
                             (known_bits_of(right).any | right.unknown_bits);
    result.cause = give_up().cause;
    return result;
  }

  if (kind != Bitwise::bit_and && (possible_bits(left) & possible_bits(right)) == 0)
    return add(left, right);
  const std::optional<Term> a = separated(left);
  const std::optional<Term> b = separated(right);
  std::optional<Term> result;
  if (a && b)
    result = bitwise_of_separated(kind, *a, *b);
  else if (left.is_plain() || right.is_plain())
    result =
        left.is_plain() ? bitwise_of_sum(kind, right, left) : bitwise_of_sum(kind, left, right);
  return result ? *result : give_up();
}

Term Algebra::shift_left(const Term& value, const Term& count) {
  const Term places = as_uniform(bit_and(count, 31));
  if (value.is_unknown() || !places.is_constant()) {
    const Term factor = lanewise([](Word a, Word, Word) { return Word{1} << a; }, places);
    return multiply(value, factor);
  }
  if (places.number == 0) return value;
  Term result = map([by = places.number](Word a, Word, Word) { return a << by; }, value, {});
  result.uniform = product_of(value.uniform, Word{1} << places.number);
  result.unknown_bits = value.unknown_bits << places.number;
  result.cause = value.cause;
  return result;
}

Term Algebra::shift_right(const Term& value, const Term& count, bool is_signed) {
  const Term places = as_uniform(bit_and(count, 31));
  if (value.is_unknown() || !places.is_constant())
    return lanewise([=](Word a, Word b, Word) { return shifted_right(a, b, is_signed); }, value,
                    places);
  const Word by = places.number;
  if (by == 0) return value;
  // A signed division starts from the sign, and shifts it on. To extend an index to 64 bits, the
  // sign need not be known, so that alone is no assumption.
  has_assumed_signs |= value.role == Role::assumed_sign;
  if (by == 31 && value.uniform.headroom > 0 && known_bits_of(value).any >> 30 == 0) {
    has_assumed_signs |= !is_signed;
    Term sign;
    sign.role = Role::assumed_sign;
    return sign;
  }
  const std::optional<Term> parts = separated(value);
  if (!parts)
    return widest_distance(value) >> by == 0 ? upper_half()
                                             : unknown(Uncertainty::runtime_arithmetic);
  Term result =
      is_signed ? map([by](Word a, Word, Word) { return shifted_right(a, by, true); }, *parts, {})
                : map([by](Word a, Word, Word) { return a >> by; }, *parts, {});
  result.uniform = derived(parts->uniform, std::uint64_t{by + (is_signed ? 32 : 0)} << 32,
                           shifted_right(parts->uniform.bits, by, is_signed));
  result.unknown_bits = shifted_right(value.unknown_bits, by, is_signed);
  result.cause = value.cause;
  return result;
}

Term Algebra::extract(const Term& value, int first, int count, bool is_signed) {
  if (count == 0) return {};
  if (first + count >= 32) return shift_right(value, first, is_signed);
  if (!is_signed) return shift_right(bit_and(value, bits_below(count) << first), first);
  if (first == 0 && count >= bits_that_never_wrap && value.uniform && !value.is_uniform())
    return low_bits_of_sum(value, count).value_or(unknown(Uncertainty::runtime_arithmetic));
  return shift_right(shift_left(value, 32 - first - count), 32 - count, true);
}

Term Algebra::insert(const Term& whole, const Term& part, int first, int count) {
  const Word place = bits_below(count) << first;
  // A side that is lost becomes unknown in its own bits, and leaves the other as it is.
  const auto confined = [&](const Term& term, Word bits) {
    Term result = bit_and(term, bits);
    if (result.is_unknown()) {
      result = unknown_term(result.cause);
      result.unknown_bits = bits;
    }
    return result;
  };
  const Term placed = confined(shift_left(part, first), place);
  const Term rest = confined(whole, ~place);
  if ((placed.unknown_bits | rest.unknown_bits) == 0) return add(rest, placed);
  return bit_or(rest, placed);
}

}  // namespace gfxocc::machine
