// What is known of a 32-bit value in the active lanes of a wave: a number for each lane, plus a
// term that is unknown but the same in all of them. Adding such a term to an address only rotates
// the banks.
#pragma once

#include <bit>
#include <cstdint>

#include "gfxocc/memory.hpp"

namespace gfxocc::machine {

using Word = std::uint32_t;

inline constexpr Word all_bits = ~Word{0};

constexpr Word bits_below(int count) { return count >= 32 ? all_bits : (Word{1} << count) - 1; }

/// An unknown number that all lanes share.
struct Uniform {
  /// Equal names mean equal numbers. A sum is named by the sum of the names, so `a + b - a` is `b`.
  std::uint64_t name = 0;
  Word bits = 0;  ///< Those that may be set; 0 if there is no such term.

  explicit operator bool() const { return bits != 0; }
  [[nodiscard]] int zeros() const { return std::countr_zero(bits); }
};

struct Cause {
  Uncertainty why = Uncertainty::undefined;
  std::uint32_t address = 0;  ///< Of the instruction.
};

constexpr Cause worse_cause(Cause left, Cause right) { return right.why > left.why ? right : left; }

struct Term {
  const Word* lanes = nullptr;  ///< For each case, a wave's numbers. If null, all have `number`.
  Word number = 0;
  /// Bits of which nothing is known, such as the other half after 16-bit arithmetic. With any,
  /// there is no uniform term and one case.
  Word unknown_bits = 0;
  Uniform uniform;
  /// Where a uniform value has been tried in all its few cases: its name, and how many.
  std::uint64_t choice = 0;
  std::uint16_t cases = 1;
  /// Unknown, but alike in all lanes apart from carries: the upper half of a 64-bit address.
  bool is_upper_half = false;
  Cause cause;  ///< Of the unknown bits.

  Term() = default;
  Term(Word constant) : number(constant) {}

  [[nodiscard]] bool is_unknown() const { return unknown_bits == all_bits; }
  [[nodiscard]] bool is_uniform() const { return lanes == nullptr && unknown_bits == 0; }
  [[nodiscard]] bool is_constant() const { return is_uniform() && !uniform; }
  [[nodiscard]] bool is_constant(Word value) const { return is_constant() && number == value; }
  /// Whether the numbers are all there is to it.
  [[nodiscard]] bool is_plain() const { return unknown_bits == 0 && !uniform; }
  [[nodiscard]] bool is_known() const { return is_plain() && cases == 1; }
  [[nodiscard]] Word at(int index) const { return lanes != nullptr ? lanes[index] : number; }
};

inline Term unknown_term(Cause cause) {
  Term term;
  term.unknown_bits = all_bits;
  term.cause = cause;
  return term;
}

}  // namespace gfxocc::machine
