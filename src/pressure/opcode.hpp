// LLVM keeps its opcode numbers and operand names private, so an opcode is known by its name, such
// as `V_FMAC_F32_e32_vi`. The names keep their gfx8 spelling on later targets.
#pragma once

#include <string_view>

#include "pressure/operation.hpp"

namespace gfxocc::pressure {

/// Where the operand list overstates what is read or written.
enum class Quirk : std::uint8_t {
  none,
  writes_low_half,
  writes_high_half,
  keeps_old_value,
  updates_result,   ///< It reads its result, though the descriptor does not say so.
  stores_low_half,  ///< Of its data, the last vector operand.
  stores_high_half,
  half_sources,  ///< 16-bit arithmetic on whole registers; `op_sel` picks the halves.
  packed_pairs,  ///< 64-bit sources, of which `op_sel` may pick one register.
  packed_move,
  masks_source,   ///< `v_and_b32`, which reads only one half if the mask says so.
  shifts_source,  ///< `v_lshlrev_b32` and `v_lshl_or_b32`, likewise.
  wide_addend,
  sdwa,
  dpp,
};

struct Opcode {
  Flow flow = Flow::next;
  Role role = Role::other;
  Quirk quirk = Quirk::none;
  ExecChange exec = ExecChange::widens;  ///< If it does write EXEC.
  bool saves_exec = false;
  bool has_vector_address = false;
  bool has_mixed_sources = false;  ///< Each is 16 or 32 bits wide, as its modifier says.
  int distance_unit = 0;           ///< Bytes in a step of its distance; 0 if it has none.
};

Opcode classify_opcode(std::string_view name);

}  // namespace gfxocc::pressure
