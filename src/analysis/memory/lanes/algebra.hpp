// Integer arithmetic on terms: the transfer functions of the abstract domain. A result holds for
// the active lanes only, and is unknown unless it holds for every value of the uniform terms.
//
//     (0, 1, 2, ...) + 64u   << 2   is   (0, 4, 8, ...) + 256u
//     (0, 1, 2, ...) + 64u   >> 3   is   (0, 0, 0, ...) + 8u      since no lane carries into u
//     (0, 1, 2, ...) + u     >> 3   is   unknown
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Allocator.h>

#include <algorithm>
#include <array>
#include <optional>

#include "analysis/memory/lanes/polynomial.hpp"
#include "isa/meaning.hpp"

namespace gfxocc::machine {

using Arena = llvm::BumpPtrAllocatorImpl<llvm::MallocAllocator, 32768>;

enum class Bitwise : std::uint8_t { bit_and, bit_or, bit_xor };

/// Calls `visit(lane, bit)` for 32 lanes. The bits come from a table, so that the loop can be
/// vectorised without a shift by a different count for each lane.
template <class Visit>
void each_of_32(int first, Visit visit) {
  static constexpr auto bits = [] {
    std::array<Word, 32> table{};
    for (int at = 0; at < 32; ++at) table[at] = Word{1} << at;
    return table;
  }();
  for (int at = 0; at < 32; ++at) visit(first + at, bits[at]);
}

/// `holds(lane)` is also called for inactive lanes.
template <class Test>
LaneBits lanes_where(int wave_size, Test holds) {
  LaneBits lanes = 0;
  for (int first = 0; first < wave_size; first += 32) {
    Word found = 0;
    each_of_32(first, [&](int lane, Word bit) { found |= bit & (holds(lane) ? all_bits : 0); });
    lanes |= LaneBits{found} << first;
  }
  return lanes;
}

class Algebra {
 public:
  Algebra(int wave_size, Arena& arena, StepBudget& budget)
      : wave_size(wave_size), arena_(arena), budget_(budget) {}

  const int wave_size;
  LaneBits active = 0;
  std::uint32_t here = 0;  ///< The address of the instruction.
  Symbols symbols;
  bool has_assumed_signs = false;  ///< A division or a remainder has relied on `Uniform::headroom`.

  [[nodiscard]] Term unknown(Uncertainty why) const { return unknown_term({why, here}); }
  std::uint64_t new_name() { return hash_names(++names_, 0); }
  Term new_uniform(Word bits = all_bits);
  /// One that the kernel is given, or loads: no wave's trace would know it.
  Term new_input(Word bits = all_bits);
  [[nodiscard]] static Term upper_half(Cause cause);
  [[nodiscard]] Term upper_half() const {
    return upper_half({Uncertainty::runtime_arithmetic, here});
  }
  /// The result of a function that is not worked out: uniform if its inputs are.
  Term opaque(Uncertainty why, llvm::ArrayRef<Term> inputs);

  Term add(const Term& left, const Term& right);
  Term subtract(const Term& left, const Term& right);
  Term multiply(const Term& left, const Term& right);
  Term multiply_high(const Term& left, const Term& right, bool is_signed);
  /// These take the low five bits of `count`.
  Term shift_left(const Term& value, const Term& count);
  Term shift_right(const Term& value, const Term& count, bool is_signed = false);
  Term bitwise(Bitwise kind, const Term& left, const Term& right);
  Term bit_and(const Term& left, const Term& right) {
    return bitwise(Bitwise::bit_and, left, right);
  }
  Term bit_or(const Term& left, const Term& right) { return bitwise(Bitwise::bit_or, left, right); }
  Term bit_xor(const Term& left, const Term& right) {
    return bitwise(Bitwise::bit_xor, left, right);
  }
  Term invert(const Term& value) { return subtract(all_bits, value); }
  Term extract(const Term& value, int first, int count, bool is_signed = false);
  /// `whole` with `count` of its bits replaced by the lowest of `part`.
  Term insert(const Term& whole, const Term& part, int first, int count);
  Term extreme(Relation which, const Term& left, const Term& right, bool is_signed);

  /// The lanes in which it surely holds, and those in which it may.
  struct Outcome {
    LaneBits sure = 0;
    LaneBits possible = 0;
  };
  Outcome compare(unsigned relation, const Term& left, const Term& right, bool is_signed);
  /// `then` in the lanes given, and `otherwise` in the rest.
  Term select(LaneBits lanes, const Term& then, const Term& otherwise);
  /// One of the two in all lanes, as an unknown condition of this name has it.
  Term one_of(std::uint64_t choice, const Term& first, const Term& second);

  /// The term in these lanes, and `masked_offset` in the others.
  Term masked(const Term& term, Outcome kept);
  /// What a polynomial is in the lanes that are not masked.
  Term unmasked(const Term& term);
  /// The term with another sum, and the same products if it has any.
  Term with_sum(const Term& term, const Term& sum);
  [[nodiscard]] bool differ_only_in_sum(LaneBits lanes, const Term& left, const Term& right) const;
  /// A uniform of this name that stands for `first`, or for `second` plus `step`.
  static Uniform either_of(std::uint64_t name, Word bits, Uniform first, Uniform second, Word step);

  /// A function of the numbers, where they are all there is.
  template <class Function>
  Term lanewise(Function function, const Term& a, const Term& b = {}, const Term& c = {}) {
    if (a.is_plain() && b.is_plain() && c.is_plain()) return map(function, a, b, c);
    return opaque(Uncertainty::runtime_arithmetic, {a, b, c});
  }

  template <class Function>
  Term by_lane(Function function, int cases = 1) {
    Term result;
    Word* numbers = allocate(result, cases);
    for (int at = 0, end = cases * wave_size; at < end; ++at) numbers[at] = function(at);
    return result;
  }

  /// Without numbers for each lane, if the active ones agree.
  [[nodiscard]] Term as_uniform(Term term) const;
  /// The lanes among these in which `right` has the numbers of `left` plus `distance`. Both have
  /// one case, here and below.
  [[nodiscard]] LaneBits agreeing(LaneBits lanes, const Term& left, const Term& right,
                                  Word distance = 0) const;
  /// From the numbers of `left` to those of `right`, if it is the same in all these lanes.
  [[nodiscard]] std::optional<Word> distance(LaneBits lanes, const Term& left,
                                             const Term& right) const;

  static std::uint64_t hash_names(std::uint64_t left, std::uint64_t right);

 private:
  /// Of the numbers, over the active lanes and all cases.
  struct KnownBits {
    Word any = 0;
    Word every = all_bits;
    [[nodiscard]] Word varying() const { return any & ~every; }
  };
  [[nodiscard]] KnownBits known_bits_of(const Term& term) const;
  /// How far the numbers lie from the first, at most.
  [[nodiscard]] std::int64_t widest_distance(const Term& term) const;
  /// Those that the whole value may have set.
  [[nodiscard]] Word possible_bits(const Term& term) const;
  static Word bits_of_sum(Word left, Word right);
  Uniform product_of(Uniform left, Uniform right);
  static Uniform sum_of(Uniform left, Uniform right);
  static Uniform product_of(Uniform uniform, Word factor);
  /// Gives a sum or product the uniform term, and the unknown bits that carries spread upwards.
  static Term with_uniform(Term result, Uniform uniform, const Term& left, const Term& right);

  /// The same value, with no bit both in its numbers and in its uniform term.
  std::optional<Term> separated(const Term& term);
  /// The same value, with these bits of its uniform term tried case by case.
  std::optional<Term> enumerated(const Term& term, Word bits);
  std::optional<Term> low_bits_of_sum(const Term& term, int count);
  std::optional<Term> bitwise_of_sum(Bitwise kind, const Term& sum, const Term& plain);
  std::optional<Term> bitwise_of_separated(Bitwise kind, Term left, Term right);
  Term bitwise_of_numbers(Bitwise kind, const Term& left, const Term& right);

  // polynomial.cpp
  Term term_of(const Polynomial& polynomial);
  /// Plain numbers times a uniform.
  Term scaled(const Term& numbers, Uniform factor);
  Term add_polynomials(const Term& left, const Term& right);
  Term multiply_polynomials(const Term& left, const Term& right);
  Term bitwise_of_polynomial(Bitwise kind, const Term& term, const Term& other);

  Word* allocate(Term& term, int cases) {
    budget_.spend(cases);
    Word* numbers = arena_.Allocate<Word>(static_cast<std::size_t>(cases) * wave_size);
    term.lanes = numbers;
    term.cases = static_cast<std::uint16_t>(cases);
    return numbers;
  }

  /// A function of the numbers alone. Unknown for terms whose cases are not the same ones.
  template <class Function>
  Term map(Function function, const Term& a, const Term& b, const Term& c = {}) {
    if (!a.lanes && !b.lanes && !c.lanes) return Word(function(a.number, b.number, c.number));
    const Term& widest = a.cases > 1 ? a : (b.cases > 1 ? b : c);
    if ((b.cases > 1 && b.choice != widest.choice) || (c.cases > 1 && c.choice != widest.choice))
      return unknown(Uncertainty::runtime_arithmetic);
    Term result;
    result.choice = widest.choice;
    Word* numbers = allocate(result, widest.cases);
    const int size = wave_size;
    for (int first = 0; first < widest.cases * size; first += size) {
      const Word* x = row(a, first, 0);
      const Word* y = row(b, first, 1);
      const Word* z = row(c, first, 2);
      for (int lane = 0; lane < size; ++lane)
        numbers[first + lane] = function(x[lane], y[lane], z[lane]);
    }
    return result;
  }

  const Word* row(const Term& term, int first, int spare) const {
    if (term.lanes != nullptr) return term.lanes + (term.cases > 1 ? first : 0);
    std::array<Word, most_lanes>& filled = spare_rows_[spare];
    if (filled[0] != term.number) filled.fill(term.number);
    return filled.data();
  }

  Arena& arena_;
  StepBudget& budget_;
  std::uint64_t names_ = 0;
  mutable std::array<std::array<Word, most_lanes>, 3> spare_rows_{};
};

template <class Visit>
void each_lane(LaneBits lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

constexpr LaneBits lane_bit(int lane) { return LaneBits{1} << lane; }

}  // namespace gfxocc::machine
