// LLVM keeps its opcode numbers and operand names private, so an opcode is known by its name, such
// as `V_FMAC_F32_e32_vi`. The names keep their gfx8 spelling on later targets. Only this folder
// reads them: all that an analysis needs to know of an opcode is a member of `Opcode`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "isa/meaning.hpp"
#include "isa/memory_access.hpp"

namespace gfxocc::machine {

/// What an instruction is issued to. The last four need no unit.
enum class ExecutionUnit : std::uint8_t {
  valu,
  matrix,
  salu,
  smem,
  vmem,
  lds,  ///< Also GDS, and the permutes that use only its crossbar.
  exports,
  branch,  ///< With calls, returns and the end of the program.
  wait,    ///< For a counter of memory operations.
  barrier,
  nop,    ///< With the other waits that only cover a hazard, such as `s_delay_alu`.
  other,  ///< Messages, modes and hints, and what is no instruction.
};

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

/// What a conditional branch tests.
struct Condition {
  enum Flag : std::uint8_t { none, scc, vcc, exec, debug_state };
  Flag flag = none;
  bool is_set = false;  ///< Whether the branch is taken when any of its bits is 1, or when none is.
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
enum class OpcodeClass : std::uint8_t {
  other,
  undecoded,
  // Scalar arithmetic, for addresses.
  get_pc,
  scalar_absolute,
  scalar_load,
  // Moves, which may be spills.
  vector_move,
  write_lane,
  read_lane,
  write_agpr,
  read_agpr,
  scratch_access,
  buffer_access,  ///< Of the kinds that can stand for a scratch instruction.
  // Registers that are named only at run time.
  reads_indexed,
  writes_indexed,
  swaps_indexed,
  indexing_on,
  indexing_off,
  selects_vgpr_bank,
  // What a wave does besides its work.
  trap,
  sleep,
};

/// Where LLVM's order of operands is not the assembler's.
enum class OperandOrder : std::uint8_t {
  same,
  modifiers_between,  ///< A source's modifiers are a field before it.
  literal_between,    ///< What looks like a field is the constant of `v_fmamk` or `v_fmaak`.
  base_first,         ///< The scalar base may come before the vector address.
  data_first,         ///< The data comes before the vector address.
};

/// Where the operand list overstates what is read.
enum class OperandRule : std::uint8_t {
  none,
  stores_low_half,  ///< Of its data.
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

/// How much of its first result an instruction replaces.
enum class ResultPart : std::uint8_t {
  whole,
  low_half,
  high_half,
  selected_half,       ///< By the result's `op_sel`.
  high_half_or_whole,  ///< Likewise, but compilers count a write of the low half as one of both.
  some,                ///< A byte, a lane, or what a condition, a mask or an index picks.
};

/// Where a lane gets its source, if that decides whether it is written.
enum class LaneSource : std::uint8_t { own, dpp, permuted };

struct Opcode {
  std::string_view name;
  std::string_view family;  ///< Without the width and the encoding: `DS_READ`, `V_FMA`.
  ExecutionUnit unit = ExecutionUnit::other;
  std::optional<MemoryAccess> memory;
  OperandOrder order = OperandOrder::same;
  Flow flow = Flow::next;
  Condition condition;
  Meanings meanings;
  bool writes_scc = false;  ///< As LLVM's descriptor says.
  OpcodeClass kind = OpcodeClass::other;
  OperandRule rule = OperandRule::none;
  ExecChange exec = ExecChange::widens;  ///< If it does write EXEC.
  bool saves_exec = false;
  bool has_mixed_sources = false;  ///< Each is 16 or 32 bits wide, as its modifier says.
  int distance_unit = 0;           ///< Bytes in a step of its distance; 0 if it has none.
  ResultPart result = ResultPart::whole;
  LaneSource lanes = LaneSource::own;
  bool accumulates = false;         ///< It reads its result, whatever the descriptor says.
  bool tie_only_preserves = false;  ///< It does not, whatever the descriptor says.

  /// Whether M0 or a mode says which register it reads or writes.
  [[nodiscard]] bool is_indexed() const {
    return kind >= OpcodeClass::reads_indexed && kind <= OpcodeClass::swaps_indexed;
  }
};

/// `name` must outlive the result.
Opcode classify_opcode(std::string_view name);

}  // namespace gfxocc::machine
