#include "analysis/memory/lanes/wide.hpp"

namespace gfxocc::machine {
namespace {

/// The sign of an offset that is negative in only some lanes is no more than a carry.
Term sign_as_carry(Algebra& algebra, const Term& high) {
  if (!high.is_known() || high.is_uniform()) return high;
  const LaneBits zero = algebra.agreeing(algebra.active, high, 0);
  const LaneBits negative = algebra.agreeing(algebra.active, high, all_bits);
  return (zero | negative) == algebra.active ? algebra.upper_half() : high;
}

Wide unknown_wide(Algebra& algebra, const Wide& value, const Term& count) {
  const auto word = [&] {
    const Term term =
        algebra.opaque(Uncertainty::runtime_arithmetic, {value.low, value.high, count});
    return term.is_upper_half() ? algebra.unknown(Uncertainty::runtime_arithmetic) : term;
  };
  return {word(), word()};
}

}  // namespace

Term carry_of(Algebra& algebra, const Term& left, const Term& right, const Term& carry,
              bool subtracts) {
  if (right.is_constant(0) && carry.is_constant(0)) return {};
  if (left.is_uniform() && right.is_uniform() && carry.is_uniform() &&
      (left.uniform || right.uniform || carry.uniform))
    return algebra.new_uniform(1);
  if (!left.is_plain() || !right.is_plain() || !carry.is_plain()) return algebra.upper_half();
  return algebra.lanewise(
      [subtracts](std::uint64_t a, std::uint64_t b, std::uint64_t c) {
        return static_cast<Word>((subtracts ? a - b - c : a + b + c) >> 32 & 1);
      },
      left, right, carry);
}

Wide add(Algebra& algebra, const Wide& left, const Wide& right, bool subtracts) {
  const auto combine = [&](const Term& a, const Term& b) {
    return subtracts ? algebra.subtract(a, b) : algebra.add(a, b);
  };
  const Term carry = carry_of(algebra, left.low, right.low, {}, subtracts);
  const Term high = carry.is_upper_half() ? combine(sign_as_carry(algebra, left.high),
                                                    sign_as_carry(algebra, right.high))
                                          : combine(left.high, right.high);
  return {combine(left.low, right.low), combine(high, carry)};
}

Wide multiply(Algebra& algebra, const Term& left, const Term& right, bool is_signed) {
  return {algebra.multiply(left, right), algebra.multiply_high(left, right, is_signed)};
}

Wide shift_left(Algebra& algebra, const Wide& value, const Term& count) {
  const Term by = algebra.as_uniform(algebra.bit_and(count, 63));
  if (!by.is_constant()) return unknown_wide(algebra, value, by);
  if (by.number == 0) return value;
  if (by.number >= 32) return {{}, algebra.shift_left(value.low, by)};
  return {algebra.shift_left(value.low, by),
          algebra.add(algebra.shift_left(value.high, by),
                      algebra.shift_right(value.low, 32 - by.number))};
}

Wide shift_right(Algebra& algebra, const Wide& value, const Term& count, bool is_signed) {
  const Term by = algebra.as_uniform(algebra.bit_and(count, 63));
  if (!by.is_constant()) return unknown_wide(algebra, value, by);
  if (by.number == 0) return value;
  const Term high = algebra.shift_right(value.high, by, is_signed);
  if (by.number >= 32)
    return {high, is_signed ? algebra.shift_right(value.high, 31, true) : Term()};
  return {algebra.add(algebra.shift_left(value.high, 32 - by.number),
                      algebra.shift_right(value.low, by)),
          high};
}

bool is_near(Algebra& algebra, const Wide& address) {
  // The partial products of a run-time stride go with its low word.
  if (address.low.polynomial && address.high.cause.why <= Uncertainty::runtime_stride) return true;
  return address.high.is_upper_half() || algebra.as_uniform(address.high).is_uniform();
}

}  // namespace gfxocc::machine
