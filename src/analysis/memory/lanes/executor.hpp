// Carries out instructions on a wave, all but those that jump.
#pragma once

#include "analysis/memory/lanes/entry.hpp"
#include "analysis/memory/lanes/formulas.hpp"
#include "analysis/memory/lanes/wave.hpp"
#include "analysis/memory/lanes/wide.hpp"
#include "flow/function.hpp"

namespace gfxocc::machine {

struct WaveLaunch {
  const Target& target;
  int wave_size = 0;
  EntryFacts entry;
  int id_axes = 0;  ///< How many work-item IDs it is given; 0 if it is no compute kernel.
  bool packs_ids = false;
  Shape shape;
  bool shape_is_assumed = false;  ///< Then y and z are unknown.
  bool size_is_known = false;     ///< As opposed to a bound.

  [[nodiscard]] int waves() const { return ceil_div(shape.size(), wave_size); }
};

/// One execution of a memory instruction.
struct Execution {
  const Instruction& instruction;
  Term address;  ///< In LDS, without the instruction's offsets.
  LaneBits possible = 0;
  LaneBits sure = 0;
  bool is_certain = false;  ///< Every run comes here.
  bool is_scratch = false;
};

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
  void set_work_item_ids(int number);
  void execute_indexed(const Operation& operation);
  /// Gives up if the value depends on a shape that is only assumed.
  static void check_shape_of(const Term& term);
  Wide read_wide(const Operand& operand, bool is_signed = false);
  void write_wide(const Operand& operand, const Wide& value);
  Algebra::Outcome compare_wide(const Meaning& meaning, const Wide& left, const Wide& right);
  /// Of the 64-bit actions that both units have.
  Wide compute_wide(const Meaning& meaning, const Operand& left, const Operand& right);

  // scalar_unit.cpp
  void execute_scalar(const Operation& operation, const Meaning& meaning);
  void scalar_move(const Operation& operation, const Meaning& meaning, const Operand& from);
  void scalar_select(const Operation& operation, const Meaning& meaning);
  void scalar_logic(const Operation& operation, const Meaning& meaning);
  void scalar_compare(const Operation& operation, const Meaning& meaning);
  void set_scc(Algebra::Outcome outcome);

  // vector_unit.cpp
  struct Form;
  void execute_vector(const Operation& operation, const Meaning& meaning);
  void execute_dual(const Operation& operation, const Meanings& meanings);
  bool execute_across_lanes(const Operation& operation, const Meaning& meaning);
  bool execute_wide(const Operation& operation, const Meaning& meaning);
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
  Term buffer_address(const Operation& operation);
  [[nodiscard]] std::optional<Word> workgroup_size_at(const Term& address) const;
  Term load_constant(const Term& address, int width);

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
  bool needs_carry_ = true;
  bool is_indexing_ = false;
  bool indexes_results_ = false;
};

}  // namespace gfxocc::machine
