// What an opcode computes, as far as addresses, masks and loop counters need it. The scalar and the
// vector unit share one description: `s_lshl_b32` and `v_lshl_b32` have the same formula.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gfxocc::machine {

/// The 32-bit integer functions. 16-bit opcodes have them too, on sources that are extended first.
// clang-format off
enum class Formula : std::uint8_t {
  none, move, add, subtract, subtract_reversed, add3,
  multiply, multiply_high, multiply_24, multiply_24_high, multiply_add, multiply_add_24,
  shift_left, shift_right, shift_left_reversed, shift_right_reversed,
  shift_add, add_shift, shift_or, shift_1_add, shift_2_add, shift_3_add, shift_4_add,
  bit_and, bit_or, bit_xor, bit_xnor, bit_not, and_or, or3, xor3, xor_add,
  field_insert, field_mask, field_extract, packed_field_extract, align_bits, permute_bytes,
  sign_extend_8, sign_extend_16, zero_extend_16, pack_low_halves,
  min, max, min3, max3, median,
  count_bits, count_bits_add, leading_zeros, trailing_zeros, reverse_bits, absolute,
  // What a division by a run-time integer takes of floating point.
  to_float, from_float, reciprocal, multiply_float,
};
// clang-format on

enum class Action : std::uint8_t {
  other,  ///< Its results are unknown.
  formula,
  pure,  ///< From the same lane of its sources alone. Few of these have a formula.
  compare,
  select,
  add,  ///< With a carry, as are the next two.
  subtract,
  subtract_reversed,
  move,
  wide_add,
  wide_subtract,
  wide_multiply,
  wide_multiply_add,
  wide_shift_left,
  wide_shift_right,
  wide_shift_add,
  truth_table,
  count_lanes,
  read_first_lane,
  read_lane,
  write_lane,
  packed_move,
  logic,           ///< Of the scalar unit, on masks or numbers.
  with_immediate,  ///< A formula of its own result and of 16 bits in the encoding.
};

/// The outcomes for which a comparison holds: "at most" is `less | equal`.
enum Relation : std::uint8_t { less = 1, equal = 2, greater = 4 };

constexpr unsigned opposite(unsigned relation) { return ~relation & (less | equal | greater); }

// Values of `Meaning::table`.
inline constexpr unsigned a_and_b = 0b1000;
inline constexpr unsigned a_xor_b = 0b0110;
inline constexpr unsigned a_and_not_b = 0b0100;

enum class FloatStep : std::uint8_t {
  none,
  add,  ///< Or subtract.
  min_or_max,
  reciprocal,
  division_start,  ///< `v_div_scale`
  division_end,    ///< `v_div_fixup`, whose second source is the divisor.
  float_to_double,
  from_integer,
  to_integer,
  other,
};

/// Of a floating-point opcode, as far as divisions, atomics and precision need it.
struct FloatMeaning {
  FloatStep step = FloatStep::none;
  bool reads_double = false;  ///< Its sources of two registers are doubles.
  bool writes_double = false;
};

struct Meaning {
  Action action = Action::other;
  Formula formula = Formula::none;
  int sources = 2;
  int bits = 32;  ///< Of its sources.
  bool is_signed = false;
  bool is_sdwa = false;
  bool writes_half = false;
  bool keeps_other_half = false;  ///< Also on gfx9, where most 16-bit results clear it.
  bool takes_carry = false;
  bool is_high = false;              ///< `v_mbcnt_hi`.
  bool writes_exec = false;          ///< `v_cmpx` and `s_*_saveexec`.
  bool tests_result = false;         ///< It sets SCC to whether the result is not 0.
  std::optional<unsigned> relation;  ///< Absent for floats.
  unsigned table = 0;                ///< Of `logic`: bit `2a + b` is the result for a and b.
  FloatMeaning floats;

  /// Whether its low word is the sum of its two sources.
  [[nodiscard]] bool adds() const {
    return (action == Action::add && !takes_carry) || action == Action::wide_add ||
           (formula == Formula::add && action != Action::other);
  }
  [[nodiscard]] bool subtracts() const {
    return (action == Action::subtract && !takes_carry) || action == Action::wide_subtract ||
           (formula == Formula::subtract && action != Action::other);
  }
  /// Whether it is this function of two masks, and leaves EXEC alone.
  [[nodiscard]] bool is_logic(unsigned function) const {
    return action == Action::logic && table == function && !writes_exec;
  }
};

/// A `v_dual_*` has two.
struct Meanings {
  Meaning first;
  std::optional<Meaning> second;
};

Meanings meanings_of(std::string_view name);

}  // namespace gfxocc::machine
