// The abstract domain of the tracer: what is known of a 32-bit value in the active lanes of a wave.
//
// The cost of an access depends on how its lanes differ, and hardly on what they share. So a term
// keeps a number for each lane, and beside it one unknown that is uniform, the same in all lanes:
//
//     tile + 4 * (k + threadIdx.x)     numbers 0, 4, 8, ...    uniform tile + 4k, a multiple of 4
//
// A value that has no such form is unknown, and remembers why. It may still be a `Polynomial`, or
// have a `Role`. Code that does not ask for those sees only that it is unknown, which is safe.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "gfxocc/memory.hpp"

namespace gfxocc::machine {

using Word = std::uint32_t;

inline constexpr Word all_bits = ~Word{0};

constexpr Word bits_below(int count) { return count >= 32 ? all_bits : (Word{1} << count) - 1; }

/// What a value is an offset from: the position of a pointer argument plus 1, or one of these.
enum class Pointer : std::uint8_t { none = 0, maybe_lds = 254, lds = 255 };

/// Of a value that may be either of two.
constexpr Pointer common_pointer(Pointer left, Pointer right) {
  if (left == right) return left;
  return std::max(left, right) >= Pointer::maybe_lds ? Pointer::maybe_lds : Pointer::none;
}

/// An unknown number that all lanes share.
struct Uniform {
  /// A workgroup's id times up to 2^15 is taken not to overflow.
  static constexpr std::uint8_t headroom_of_ids = 16;
  static constexpr std::uint8_t in_all_waves = 32;

  /// Its formula, evaluated with a random number for each symbol. So equal names mean equal
  /// numbers, and `a + b - a` is `b`.
  std::uint64_t name = 0;
  Word bits = 0;  ///< Those that may be set; 0 if there is no such term.
  Pointer pointer = Pointer::none;
  /// If not 0, it is made of ids, sizes and counters, and is taken not to be negative until it has
  /// been doubled so many times.
  std::uint8_t headroom = 0;
  /// From wave to wave it changes only by multiples of 2 to this power, or by unknown amounts.
  std::uint8_t wave_zeros = 0;

  explicit operator bool() const { return bits != 0; }
  bool operator==(const Uniform&) const = default;
  [[nodiscard]] int zeros() const { return std::countr_zero(bits); }
  [[nodiscard]] std::uint8_t zeros_between_waves() const {
    return static_cast<std::uint8_t>(std::max<int>(wave_zeros, zeros()));
  }
  [[nodiscard]] bool is_alike_in_all_waves() const { return zeros_between_waves() == in_all_waves; }
  /// What it leaves of the headroom of a sum. A small term cannot make that negative.
  [[nodiscard]] std::uint8_t headroom_in_sum() const {
    return bits >> 24 == 0 && headroom == 0 ? headroom_of_ids : headroom;
  }
};

struct Cause {
  Uncertainty why = Uncertainty::undefined;
  std::uint32_t address = 0;  ///< Of the instruction.
};

constexpr Cause worse_cause(Cause left, Cause right) { return right.why > left.why ? right : left; }

/// What little is known of a value beyond its bits.
enum class Role : std::uint8_t {
  none,
  /// Unknown, but alike in all lanes apart from carries: the upper half of a 64-bit address.
  upper_half,
  low_rank,      ///< Unknown: how many of the first 32 lanes are active below this one.
  rank,          ///< Likewise of all lanes, so no two active lanes have the same.
  assumed_sign,  ///< 0, as the sign of a value that is only taken not to be negative.
};

struct Polynomial;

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
  Role role = Role::none;
  Cause cause;                             ///< Of the unknown bits.
  const Polynomial* polynomial = nullptr;  ///< If it has one, all its bits are unknown.

  Term() = default;
  Term(Word constant) : number(constant) {}

  [[nodiscard]] bool is_unknown() const { return unknown_bits == all_bits; }
  [[nodiscard]] bool is_upper_half() const { return role == Role::upper_half; }
  /// Whether there is nothing to keep of it but the cause.
  [[nodiscard]] bool is_lost() const { return is_unknown() && role == Role::none && !polynomial; }
  [[nodiscard]] bool is_uniform() const { return lanes == nullptr && unknown_bits == 0; }
  [[nodiscard]] bool is_constant() const { return is_uniform() && !uniform; }
  [[nodiscard]] bool is_constant(Word value) const { return is_constant() && number == value; }
  /// Whether the numbers are all there is to it.
  [[nodiscard]] bool is_plain() const { return unknown_bits == 0 && !uniform; }
  /// Whether it is one number for each lane, plus the uniform term.
  [[nodiscard]] bool is_sum() const { return unknown_bits == 0 && cases == 1; }
  [[nodiscard]] bool is_known() const { return is_plain() && cases == 1; }
  [[nodiscard]] Word at(int index) const { return lanes != nullptr ? lanes[index] : number; }
};

inline Term unknown_term(Cause cause) {
  Term term;
  term.unknown_bits = all_bits;
  term.cause = cause;
  return term;
}

/// With that of the term, if any of its bits are unknown.
inline Cause worse_cause(Cause cause, const Term& term) {
  return term.unknown_bits != 0 ? worse_cause(cause, term.cause) : cause;
}

/// Whether lanes of both can stand side by side in one term.
inline bool can_mix(const Term& left, const Term& right) {
  return !left.is_unknown() && left.unknown_bits == right.unknown_bits && left.cases == 1 &&
         right.cases == 1 && left.uniform.name == right.uniform.name;
}

}  // namespace gfxocc::machine
