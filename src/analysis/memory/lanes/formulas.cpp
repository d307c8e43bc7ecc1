// The integer instructions, as the ISA guides define them. 16-bit ones take their formula from
// here too: their sources are extended first, and their result is cut afterwards.
#include "analysis/memory/lanes/formulas.hpp"

#include <llvm/Support/MathExtras.h>

namespace gfxocc::machine {
namespace {

using A = Algebra&;
using S = const Sources&;

Term bit_field(A a, const Term& value, const Term& first, const Term& count, bool is_signed) {
  const Term from = a.as_uniform(first);
  const Term bits = a.as_uniform(count);
  if (from.is_constant() && bits.is_constant())
    return a.extract(value, static_cast<int>(from.number), static_cast<int>(bits.number),
                     is_signed);
  if (is_signed) return a.opaque(Uncertainty::instruction, {value, from, bits});
  return a.lanewise(
      [](Word x, Word at, Word width) { return x >> at & bits_below(static_cast<int>(width)); },
      value, from, bits);
}

Term align_bits(A a, const Term& high, const Term& low, const Term& count) {
  const Term by = a.as_uniform(a.bit_and(count, 31));
  if (by.is_constant(0)) return low;
  if (by.is_constant()) return a.add(a.shift_left(high, 32 - by.number), a.shift_right(low, by));
  return a.lanewise(
      [](Word x, Word y, Word z) { return static_cast<Word>((std::uint64_t{x} << 32 | y) >> z); },
      high, low, by);
}

Term permute_bytes(A a, S s) {
  const Term selectors = a.as_uniform(s[2]);
  if (!selectors.is_constant()) return a.opaque(Uncertainty::instruction, s);
  Term result;
  for (int byte = 0; byte < 4; ++byte) {
    const int selector = static_cast<int>(selectors.number >> (8 * byte) & 0xff);
    Term part = selector == 12 ? 0 : 0xff;
    if (selector < 8)
      part = a.extract(s[selector < 4 ? 1 : 0], selector % 4 * 8, 8);
    else if (selector < 12)
      part = a.bit_and(a.extract(s[selector < 10 ? 1 : 0], 15 + selector % 2 * 16, 1, true), 0xff);
    result = a.insert(result, part, 8 * byte, 8);
  }
  return result;
}

Term of_first(A a, S s, Word (*function)(Word)) {
  return a.lanewise([function](Word x, Word, Word) { return function(x); }, s[0]);
}

Word ones(Word x) { return std::popcount(x); }
Word zeros_above(Word x) { return x == 0 ? all_bits : std::countl_zero(x); }
Word zeros_below(Word x) { return x == 0 ? all_bits : std::countr_zero(x); }
Word reversed(Word x) { return llvm::reverseBits(x); }

// The hardware's reciprocal may be off in its last bit, which the division around it corrects.
float as_float(Word x) { return std::bit_cast<float>(x); }
Word float_of(Word x) { return std::bit_cast<Word>(static_cast<float>(x)); }
Word reciprocal_of(Word x) { return std::bit_cast<Word>(1 / as_float(x)); }
Word float_product(Word x, Word y, Word /*unused*/) {
  return std::bit_cast<Word>(as_float(x) * as_float(y));
}
Word integer_of(Word x) {
  const float value = as_float(x);
  if (value >= 0x1p32F) return all_bits;
  return value > 0 ? static_cast<Word>(value) : 0;
}

}  // namespace

Term apply_formula(Algebra& a, const Meaning& meaning, const Sources& s) {
  const bool is_signed = meaning.is_signed;
  const auto low_24 = [&](int at) { return a.extract(s.at(at), 0, 24, is_signed); };
  const auto least = [&](const Term& x, const Term& y) { return a.extreme(less, x, y, is_signed); };
  const auto most = [&](const Term& x, const Term& y) {
    return a.extreme(greater, x, y, is_signed);
  };
  const auto count = [&] { return meaning.bits == 16 ? a.bit_and(s[0], 15) : s[0]; };
  // clang-format off
  switch (meaning.formula) {
    using F = Formula;
    case F::none:
    case F::move:                 return s[0];
    case F::add:                  return a.add(s[0], s[1]);
    case F::subtract:             return a.subtract(s[0], s[1]);
    case F::subtract_reversed:    return a.subtract(s[1], s[0]);
    case F::add3:                 return a.add(a.add(s[0], s[1]), s[2]);
    case F::multiply:             return a.multiply(s[0], s[1]);
    case F::multiply_high:        return a.multiply_high(s[0], s[1], is_signed);
    case F::multiply_24:          return a.multiply(low_24(0), low_24(1));
    case F::multiply_24_high:     return a.multiply_high(low_24(0), low_24(1), is_signed);
    case F::multiply_add:         return a.add(a.multiply(s[0], s[1]), s[2]);
    case F::multiply_add_24:      return a.add(a.multiply(low_24(0), low_24(1)), s[2]);
    case F::shift_left:           return a.shift_left(s[0], s[1]);
    case F::shift_right:          return a.shift_right(s[0], s[1], is_signed);
    case F::shift_left_reversed:  return a.shift_left(s[1], count());
    case F::shift_right_reversed: return a.shift_right(s[1], count(), is_signed);
    case F::shift_add:            return a.add(a.shift_left(s[0], s[1]), s[2]);
    case F::add_shift:            return a.shift_left(a.add(s[0], s[1]), s[2]);
    case F::shift_or:             return a.bit_or(a.shift_left(s[0], s[1]), s[2]);
    case F::shift_1_add:          return a.add(a.shift_left(s[0], 1), s[1]);
    case F::shift_2_add:          return a.add(a.shift_left(s[0], 2), s[1]);
    case F::shift_3_add:          return a.add(a.shift_left(s[0], 3), s[1]);
    case F::shift_4_add:          return a.add(a.shift_left(s[0], 4), s[1]);
    case F::bit_and:              return a.bit_and(s[0], s[1]);
    case F::bit_or:               return a.bit_or(s[0], s[1]);
    case F::bit_xor:              return a.bit_xor(s[0], s[1]);
    case F::bit_xnor:             return a.invert(a.bit_xor(s[0], s[1]));
    case F::bit_not:              return a.invert(s[0]);
    case F::and_or:               return a.bit_or(a.bit_and(s[0], s[1]), s[2]);
    case F::or3:                  return a.bit_or(a.bit_or(s[0], s[1]), s[2]);
    case F::xor3:                 return a.bit_xor(a.bit_xor(s[0], s[1]), s[2]);
    case F::xor_add:              return a.add(a.bit_xor(s[0], s[1]), s[2]);
    case F::field_insert:         return a.add(a.bit_and(s[0], s[1]), a.bit_and(a.invert(s[0]), s[2]));
    case F::field_mask:           return a.shift_left(a.subtract(a.shift_left(1, s[0]), 1), s[1]);
    case F::field_extract:        return bit_field(a, s[0], a.bit_and(s[1], 31), a.bit_and(s[2], 31), is_signed);
    case F::packed_field_extract: return bit_field(a, s[0], a.bit_and(s[1], 31), a.extract(s[1], 16, 7), is_signed);
    case F::align_bits:           return align_bits(a, s[0], s[1], s[2]);
    case F::permute_bytes:        return permute_bytes(a, s);
    case F::sign_extend_8:        return a.extract(s[0], 0, 8, true);
    case F::sign_extend_16:       return a.extract(s[0], 0, 16, true);
    case F::zero_extend_16:       return a.bit_and(s[0], 0xffff);
    case F::pack_low_halves:      return a.insert(s[0], s[1], 16, 16);
    case F::min:                  return least(s[0], s[1]);
    case F::max:                  return most(s[0], s[1]);
    case F::min3:                 return least(least(s[0], s[1]), s[2]);
    case F::max3:                 return most(most(s[0], s[1]), s[2]);
    case F::median:               return most(least(s[0], s[1]), least(most(s[0], s[1]), s[2]));
    case F::count_bits:           return of_first(a, s, ones);
    case F::count_bits_add:       return a.add(of_first(a, s, ones), s[1]);
    case F::leading_zeros:        return of_first(a, s, zeros_above);
    case F::trailing_zeros:       return of_first(a, s, zeros_below);
    case F::absolute:             return a.extreme(greater, s[0], a.subtract(0, s[0]), true);
    case F::to_float:             return of_first(a, s, float_of);
    case F::from_float:           return of_first(a, s, integer_of);
    case F::reciprocal:           return of_first(a, s, reciprocal_of);
    case F::multiply_float:       return a.lanewise(float_product, s[0], s[1]);
    case F::reverse_bits:         break;
  }
  // clang-format on
  return of_first(a, s, reversed);
}

/// Splits the table by its first source, so that each source is used as few times as can be.
Term apply_truth_table(Algebra& a, unsigned table, llvm::ArrayRef<Term> sources) {
  if (sources.empty()) return (table & 1) != 0 ? all_bits : 0;
  const int half = 1 << (sources.size() - 1);
  const Word full = bits_below(half);
  const Word if_clear = table & full;
  const Word if_set = table >> half & full;
  const Term& first = sources.front();
  const auto rest = [&](unsigned part) { return apply_truth_table(a, part, sources.drop_front()); };
  if (if_clear == if_set) return rest(if_set);
  if (if_clear == 0) return a.bit_and(first, rest(if_set));
  if (if_set == full) return a.bit_or(first, rest(if_clear));
  return a.bit_xor(a.bit_and(first, rest(if_clear ^ if_set)), rest(if_clear));
}

}  // namespace gfxocc::machine
