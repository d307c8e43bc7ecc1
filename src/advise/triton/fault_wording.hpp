// In Triton's words, the remedies of the rules that read instructions.
#pragma once

#include <string>

#include "model/words.hpp"

namespace gfxocc::advising::triton::wording {

inline constexpr const char* no_debug_code =
    "Remove tl.device_print, and leave debug=True and TRITON_DEBUG off, which turn "
    "tl.device_assert on.";
inline constexpr const char* loads_before_stores =
    "Put every tl.load before the first tl.store, if they touch different elements.";
inline constexpr const char* staged_loop =
    "Write the loop with tl.range(..., num_stages=2), which loads a trip ahead.";
inline constexpr const char* aligned_addresses =
    "Let Triton prove that the addresses are aligned, with tl.multiple_of and tl.max_contiguous, "
    "and with sizes and strides that are multiples of 16.";
inline constexpr const char* native_atomic =
    "Call tl.atomic_add, tl.atomic_min or tl.atomic_max with sem=\"relaxed\" and scope=\"gpu\", "
    "and not tl.atomic_cas in a loop.";
inline constexpr const char* relaxed_atomic =
    "Pass sem=\"relaxed\" to the atomic, whose default is \"acq_rel\".";
inline constexpr const char* smaller_tile =
    "Give each wave a smaller part of the tile, with smaller blocks or a higher num_warps.";
inline constexpr const char* single_precision =
    "Convert the float64 value once with .to(tl.float32). The results are then rounded in single "
    "precision.";
inline constexpr const char* constant_divisor =
    "Make the divisor a tl.constexpr, or divide once before the loop.";
inline constexpr const char* fast_division =
    "Call fast_dividef(a, b) of triton.language.extra.libdevice, or invert a shared divisor once "
    "and multiply.";
inline constexpr const char* fewer_registers =
    "Use smaller blocks, or a higher num_warps, so that each wave holds less of the tile.";
inline constexpr const char* less_lds =
    "Use smaller blocks or fewer num_stages, which take less LDS, or a higher num_warps.";

inline std::string adjacent_elements(int count) {
  return concat("Give each thread ", count,
                " adjacent elements: use a larger block or a lower num_warps, or in Gluon "
                "a larger size_per_thread. ",
                aligned_addresses);
}

}  // namespace gfxocc::advising::triton::wording
