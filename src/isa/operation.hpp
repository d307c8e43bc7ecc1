// One machine instruction, apart from where it stands. Equal encodings share one.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "isa/opcode.hpp"
#include "isa/operand.hpp"

namespace gfxocc::machine {

/// The mode of `s_set_vgpr_msb`: two more bits for the VGPR numbers of src0, src1, src2 and vdst.
using VgprBanks = std::uint8_t;

struct Operation {
  const Opcode* opcode = nullptr;
  /// The results, the sources and then the fields, each in the assembler's order. A `v_dual_*` has
  /// both its results first. What the opcode implies, such as the VCC of a VOP2, is left out.
  std::span<const Operand> operands;
  std::optional<MemoryAccess> memory;
  std::optional<std::int32_t> distance;  ///< Of a direct jump: bytes from the next instruction.
  std::uint8_t result_count = 0;
  std::uint8_t size = 4;  ///< In bytes.
  Flow flow = Flow::next;
  ExecChange exec = ExecChange::none;
  bool saves_exec = false;         ///< It leaves the old EXEC in the SGPRs that it writes.
  bool reads_shared_base = false;  ///< It asks where LDS lies among flat addresses.

  // What the hardware really reads and writes, to the half.
  bool keeps_old_value = false;  ///< Its writes may not happen, or reach only some bits or lanes.
  /// Read only for the sake of the result's upper register: a 32-bit multiply-add is compiled to
  /// `v_mad_u64_u32` with whatever lies behind its addend.
  RegisterRange upper_addend;
  llvm::SmallVector<RegisterRange, 4> reads;
  llvm::SmallVector<RegisterRange, 2> writes;

  VgprBanks banks = 0;      ///< Those that its operands have been moved to.
  VgprBanks bank_bits = 0;  ///< The bits of the mode that have a say in its operands.
  /// An image instruction before gfx10, which is taken to read the longest address that it can.
  bool has_open_address = false;

  [[nodiscard]] OpcodeClass kind() const { return opcode->kind; }
  [[nodiscard]] ExecutionUnit unit() const { return opcode->unit; }
  [[nodiscard]] const Meaning& meaning() const { return opcode->meanings.first; }
  [[nodiscard]] bool is_scalar_move() const {
    return unit() == ExecutionUnit::salu && meaning().action == Action::move;
  }
  /// Whether it always goes elsewhere, and does not come back as a call does.
  [[nodiscard]] bool always_jumps() const {
    return flow == Flow::jump || flow == Flow::jump_to_register;
  }
  [[nodiscard]] bool reads_scc() const {
    return opcode->condition.flag == Condition::scc ||
           (unit() == ExecutionUnit::salu &&
            (meaning().takes_carry || meaning().action == Action::select));
  }
  /// Whether it is the trap with which `abort()` and a failed `assert` end the kernel.
  [[nodiscard]] bool aborts() const { return kind() == OpcodeClass::trap && source(0).number == 2; }
  /// While indexing is on, whether this `s_set_gpr_idx_on` applies it to results.
  [[nodiscard]] bool indexes_results() const {
    return kind() == OpcodeClass::indexing_on && (source(1).number & 8) != 0;
  }

  /// Empty if there is none at this place.
  [[nodiscard]] Operand operand(std::size_t at) const {
    return at < operands.size() ? operands[at] : Operand();
  }
  [[nodiscard]] Operand source(std::size_t at) const { return operand(result_count + at); }
  [[nodiscard]] std::span<const Operand> fields() const {
    return {std::ranges::find_if(operands, &Operand::is_field), operands.end()};
  }
  [[nodiscard]] RegisterRange result() const {
    return writes.empty() ? RegisterRange() : writes.front();
  }
};

/// Of a `v_dual_*`, that of its first half.
inline FloatMeaning floats_of(const Operation& operation) {
  return operation.memory ? FloatMeaning() : operation.meaning().floats;
}

}  // namespace gfxocc::machine
