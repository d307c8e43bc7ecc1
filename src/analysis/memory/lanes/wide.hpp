// 64-bit arithmetic, for global addresses. In `base + 4 * (int64_t)i`, whether a lane carries into
// the high word depends on `base`, which is unknown. But the lanes lie less than 4 GiB apart, so
// their low words tell their distances. Of the high word it is enough to know that it follows
// along, which is `Role::upper_half`.
#pragma once

#include "analysis/memory/lanes/algebra.hpp"

namespace gfxocc::machine {

struct Wide {
  Term low;
  Term high;
};

/// 0 or 1, from `left + right + carry`, or the borrow of `left - right - carry`.
Term carry_of(Algebra& algebra, const Term& left, const Term& right, const Term& carry,
              bool subtracts);

Wide add(Algebra& algebra, const Wide& left, const Wide& right, bool subtracts = false);
Wide multiply(Algebra& algebra, const Term& left, const Term& right, bool is_signed);
Wide shift_left(Algebra& algebra, const Wide& value, const Term& count);
Wide shift_right(Algebra& algebra, const Wide& value, const Term& count, bool is_signed);

/// Whether the lanes lie so close together that their low words tell their distances.
bool is_near(Algebra& algebra, const Wide& address);

}  // namespace gfxocc::machine
