// What a floating-point opcode computes, as far as divisions, atomics and precision need it. Only
// the rules of advice ask, so it is worked out then, in meaning.cpp.
#pragma once

#include "isa/operation.hpp"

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

/// Of a `v_dual_*`, that of one half.
FloatMeaning floats_of(const Operation& operation, bool is_second_half = false);

}  // namespace gfxocc::machine
