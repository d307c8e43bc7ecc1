// What a floating-point opcode computes, as far as divisions, atomics and precision need it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gfxocc::machine {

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

struct FloatMeaning {
  FloatStep step = FloatStep::none;
  bool reads_double = false;  ///< Its sources of two registers are doubles.
  bool writes_double = false;
};

/// The second is that of the second half of a `v_dual_*`.
std::array<FloatMeaning, 2> float_meanings_of(std::string_view name);

}  // namespace gfxocc::machine
