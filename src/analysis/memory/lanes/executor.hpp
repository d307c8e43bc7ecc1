// Carries out instructions on a wave, all but those that jump.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include "analysis/memory/lanes/formulas.hpp"
#include "analysis/memory/lanes/launch.hpp"
#include "analysis/memory/lanes/wide.hpp"
#include "flow/function.hpp"

namespace gfxocc::machine {

/// One execution of a memory instruction. A load straight to LDS makes two, one for each side.
struct Execution {
  const Instruction& instruction;
  const Symbols& symbols;
  Term address;  ///< That of a DS instruction lacks the instruction's offsets.
  LaneBits possible = 0;
  LaneBits sure = 0;
  const Word* keys = nullptr;  ///< See `Wave::keys_of_active_lanes`.
  /// The same for two executions whose addresses come from the very same values of registers, and
  /// so differ only by the instructions' offsets. 0 if that cannot be told.
  std::uint64_t operands = 0;
  bool is_certain = false;  ///< Every run comes here.
  bool is_in_lds = false;
  bool is_in_doubt = false;  ///< It is a flat access, and may or may not be in LDS.
  bool is_scratch = false;
  bool assumes_signs = false;  ///< See `Algebra::has_assumed_signs`.
  bool assumes_range = false;  ///< Lanes were left out, though the buffer's size is not known.
};

/// Whether it is a load straight to LDS, to which each lane writes behind the one before it.
inline bool fills_lds(const MemoryAccess& access, const Target& target) {
  return access.data_in_lds && access.is_by_lane && access.kind == AccessKind::load &&
         access.width != 0 && target.generation < 12;
}

/// Whether it is an access to LDS or global memory whose lanes' addresses are looked for.
inline bool is_traced(const Operation& operation) {
  return operation.memory && operation.memory->is_by_lane;
}

using Observer = llvm::function_ref<void(const Execution&)>;

class Executor {
 public:
  /// Sets the wave's registers as they are when wave `number` of a workgroup starts.
  Executor(Wave& wave, const WaveLaunch& launch, int number, const RegisterSet& needed,
           Observer observer);

  /// Throws Abandoned. Most carries are never read, and cost more than their sums.
  void execute(const Instruction& instruction, bool needs_carry);
  /// For one that is not in the slice.
  void skip(const Operation& operation);
  /// Makes all that it writes unknown.
  void clobber(const Operation& operation, const Term& vectors);

 private:
  void execute_indexed(const Operation& operation);
  /// Gives up if the value depends on a shape that is only assumed.
  static void check_shape_of(const Term& term);
  Wide read_wide(const Operand& operand, bool is_signed = false);
  void write_wide(const Operand& operand, const Wide& value);
  Algebra::Outcome compare_wide(const Meaning& meaning, const Wide& left, const Wide& right);
  /// Of the 64-bit actions that both units have.
  Wide compute_wide(const Meaning& meaning, const Operand& left, const Operand& right);

  // inputs.cpp
  void start_wave(int number, const RegisterSet& needed);
  void set_group_ids();
  void set_work_item_ids(const Term& wave);
  Term argument_at(int offset);
  Term load_constant(const Term& address, int width);

  // scalar_unit.cpp
  void execute_scalar(const Operation& operation, const Meaning& meaning);
  void scalar_move(const Operation& operation, const Meaning& meaning, const Operand& from);
  void scalar_select(const Operation& operation, const Meaning& meaning);
  void scalar_logic(const Operation& operation, const Meaning& meaning);
  void scalar_compare(const Operation& operation, const Meaning& meaning);
  /// Forgets SCC, if nothing needs what this instruction leaves there.
  bool drops_scc();
  void set_scc(Algebra::Outcome outcome);

  // vector_unit.cpp
  struct Form;
  void execute_vector(const Operation& operation, const Meaning& meaning);
  void execute_dual(const Operation& operation, const Meanings& meanings);
  bool execute_across_lanes(const Operation& operation, const Meaning& meaning);
  bool execute_wide(const Operation& operation, const Meaning& meaning);
  Term count_lanes(const Operation& operation, bool is_high, const Sources& sources);
  Term unmodelled(const Operation& operation, bool is_pure);
  Term source(const Operation& operation, const Meaning& meaning, const Form& form, int at);
  void write_result(const Operation& operation, const Meaning& meaning, const Form& form,
                    Term term);
  Term select(const Operand& condition, const Term& then, const Term& otherwise);
  void vector_compare(const Operation& operation, const Meaning& meaning, const Form* form);
  /// Forgets the registers, if nothing needs the carry that goes there.
  bool drops_carry(const Operand& to);
  Term with_carry(const Operation& operation, const Meaning& meaning, Sources sources);

  // memory_unit.cpp
  void execute_memory(const Instruction& instruction);
  void execute_scratch(const Operation& operation);
  void forget_spills();
  Term scratch_address(const Operation& operation);
  Term lds_address(const Operation& operation);
  Term global_address(const Operation& operation);
  void locate_in_buffer(Execution& execution);
  void drop_out_of_range(Execution& execution, Term& offset);
  void locate_flat(Execution& execution);
  std::uint64_t identity_of_operands(const Operation& operation);
  Execution observe(const Instruction& instruction);

  Wave& wave_;
  Algebra& algebra_;
  Masks& masks_;
  const WaveLaunch& launch_;
  Observer observer_;
  // The names of the values that some SGPRs start with.
  std::optional<std::uint64_t> dispatch_;
  std::optional<std::uint64_t> arguments_;
  std::optional<std::uint64_t> scratch_descriptor_;
  llvm::SmallVector<Word, 0> spill_addresses_;  ///< By slot.
  llvm::DenseSet<Mask> tests_of_data_;          ///< The conditions that compare loaded values.
  bool needs_carry_ = true;
  bool is_indexing_ = false;
  bool indexes_results_ = false;
};

}  // namespace gfxocc::machine
