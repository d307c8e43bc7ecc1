// What one machine instruction does, as far as the analyses care.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>

#include "pressure/register_set.hpp"

namespace gfxocc::pressure {

enum class Flow : std::uint8_t {
  next,
  jump,
  branch,
  branch_if_no_lanes,  ///< `s_cbranch_execz`
  branch_if_lanes,     ///< `s_cbranch_execnz`
  jump_to_register,    ///< A long branch, a tail call or a return.
  call,
  end,
};

/// What a write to EXEC does to the set of active lanes.
enum class ExecChange : std::uint8_t {
  none,
  widens,
  narrows,
  copies,      ///< `s_mov`: it restores a saved mask or else narrows.
  opens_else,  ///< `s_or_saveexec`; an `s_xor` then picks the lanes of the second arm.
  enters_else  ///< `s_andn2_saveexec`, which does both at once.
};

/// The instructions that some analysis looks for.
enum class Role : std::uint8_t {
  other,
  undecoded,
  padding,
  // Scalar arithmetic, for addresses.
  get_pc,
  scalar_move,
  scalar_add,
  scalar_subtract,
  scalar_absolute,
  scalar_load,
  // Moves, which may be spills.
  vector_move,
  write_lane,
  read_lane,
  write_agpr,
  read_agpr,
  scratch_store,
  scratch_load,
  buffer_store,
  buffer_load,
  matrix,
  // Registers that are named only at run time.
  indexed,
  indexing_on,
  indexing_off,
  selects_vgpr_bank,
};

constexpr bool is_memory_access(Role role) {
  return role == Role::scratch_store || role == Role::scratch_load || role == Role::buffer_store ||
         role == Role::buffer_load;
}

/// A counted register, EXEC, a number, or none of these (such as `m0`).
struct Operand {
  Span registers;
  bool is_exec = false;
  bool is_number = false;
  std::int32_t number = 0;
};

struct Operation {
  llvm::SmallVector<Span, 4> reads;
  llvm::SmallVector<Span, 2> writes;
  /// Read only for the sake of the result's upper register: a 32-bit multiply-add is compiled to
  /// `v_mad_u64_u32` with whatever lies behind its addend.
  Span upper_addend;
  bool keeps_old_value = false;  ///< Its writes may not happen, or reach only some bits or lanes.
  std::uint8_t size = 4;         ///< In bytes.
  Flow flow = Flow::next;
  ExecChange exec = ExecChange::none;
  bool saves_exec = false;  ///< It leaves the old EXEC in the SGPRs that it writes.
  Role role = Role::other;
  bool has_vector_address = false;
  /// The first sources, in the assembler's order. A memory access has its data, scalar base and
  /// offset here, and a branch its distance in bytes from the next instruction.
  std::array<Operand, 3> sources{};

  [[nodiscard]] Span result() const { return writes.empty() ? Span() : writes.front(); }
};

}  // namespace gfxocc::pressure
