#include "analysis/memory/lanes/executor.hpp"

namespace gfxocc::machine {

Executor::Executor(Wave& wave, const WaveLaunch& launch, int number, const RegisterSet& needed,
                   Observer observer)
    : wave_(wave),
      algebra_(wave.algebra),
      masks_(wave.masks),
      launch_(launch),
      observer_(observer) {
  start_wave(number, needed);
}

void Executor::check_shape_of(const Term& term) {
  if (term.unknown_bits != 0 && term.cause.why == Uncertainty::shape)
    throw Abandoned{Uncertainty::shape};
}

void Executor::clobber(const Operation& operation, const Term& vectors) {
  for (const RegisterRange& range : operation.writes)
    for (int index = range.first; index < range.end(); ++index)
      wave_.write(index, index < first_sgpr ? vectors : algebra_.new_uniform());
  for (const Operand& result : operation.operands.first(operation.result_count)) {
    if (result.kind == Operand::Kind::m0) wave_.write(result, algebra_.new_uniform());
    // How many there are is not kept.
    if (result.kind == Operand::Kind::ttmp)
      for (int word = 0; word < 16; ++word) wave_.write(result, algebra_.new_uniform(), word);
  }
  if (operation.opcode->writes_scc) wave_.write(scc_register, algebra_.new_uniform(1));
  if (operation.exec != ExecChange::none) wave_.set_exec(masks_.condition());
}

void Executor::skip(const Operation& operation) {
  wave_.budget.spend(1);
  for (const RegisterRange& range : operation.writes) wave_.fill(range.first, range.end(), nullptr);
  if (operation.opcode->writes_scc) wave_.set(scc_register, nullptr);
}

/// The code names only the first of the registers that it may write.
void Executor::execute_indexed(const Operation& operation) {
  const Term lost = algebra_.unknown(Uncertainty::instruction);
  clobber(operation, lost);
  if (operation.opcode->is_indexed() ? operation.kind() == OpcodeClass::reads_indexed
                                     : !indexes_results_)
    return;
  const RegisterRange named = operation.operand(0).registers;
  const int first = operation.kind() == OpcodeClass::swaps_indexed ? first_vgpr : named.first;
  const int end = first < first_sgpr ? first_sgpr : register_count;
  wave_.budget.spend((end - first) / 16);
  const Value* value = first < first_sgpr ? wave_.lost(lost.cause) : nullptr;
  wave_.fill(first, end, value);
}

void Executor::execute(const Instruction& instruction, bool needs_carry) {
  const Operation& operation = *instruction.operation;
  needs_carry_ = needs_carry;
  wave_.budget.spend(1);
  switch (operation.kind()) {
    case OpcodeClass::undecoded:
      throw Abandoned{Uncertainty::control_flow};
    case OpcodeClass::selects_vgpr_bank:
      return;  // Operands already name their true registers.
    case OpcodeClass::reads_indexed:
    case OpcodeClass::writes_indexed:
    case OpcodeClass::swaps_indexed:
      return execute_indexed(operation);
    case OpcodeClass::indexing_on:
    case OpcodeClass::indexing_off:
      is_indexing_ = operation.kind() == OpcodeClass::indexing_on;
      indexes_results_ = operation.indexes_results();
      return wave_.write(m0_register, algebra_.new_uniform());
    default:
      break;
  }
  if (operation.memory) return execute_memory(instruction);
  if (operation.unit() == ExecutionUnit::salu)
    return execute_scalar(operation, operation.meaning());
  if (operation.unit() != ExecutionUnit::valu)
    return clobber(operation, algebra_.unknown(Uncertainty::instruction));
  if (is_indexing_) return execute_indexed(operation);
  const Meanings& meanings = operation.opcode->meanings;
  if (meanings.second) return execute_dual(operation, meanings);
  execute_vector(operation, meanings.first);
}

Wide Executor::read_wide(const Operand& operand, bool is_signed) {
  // Whether a literal's sign is extended depends on the opcode and the generation.
  const bool is_uncertain =
      is_signed && operand.is_number() && operand.number < 0 && operand.upper == 0;
  return {wave_.read(operand), is_uncertain ? algebra_.new_uniform() : wave_.read(operand, 1)};
}

void Executor::write_wide(const Operand& operand, const Wide& value) {
  wave_.write(operand, value.low);
  wave_.write(operand, value.high, 1);
}

Algebra::Outcome Executor::compare_wide(const Meaning& meaning, const Wide& left,
                                        const Wide& right) {
  for (const Term* each : {&left.low, &left.high, &right.low, &right.high}) check_shape_of(*each);
  const unsigned relation = *meaning.relation;
  const auto by_high =
      algebra_.compare(relation & ~equal, left.high, right.high, meaning.is_signed);
  const auto tie = algebra_.compare(equal, left.high, right.high, false);
  const auto by_low = algebra_.compare(relation, left.low, right.low, false);
  const LaneBits high_possible = (relation & ~equal) != 0 ? by_high.possible : 0;
  return {by_high.sure | (tie.sure & by_low.sure),
          high_possible | (tie.possible & by_low.possible)};
}

Wide Executor::compute_wide(const Meaning& meaning, const Operand& left, const Operand& right) {
  const Wide a = read_wide(left, meaning.is_signed);
  if (meaning.action == Action::wide_shift_left) return shift_left(algebra_, a, wave_.read(right));
  if (meaning.action == Action::wide_shift_right)
    return shift_right(algebra_, a, wave_.read(right), meaning.is_signed);
  const Wide b = read_wide(right);
  if (meaning.action == Action::wide_multiply)
    return {algebra_.multiply(a.low, b.low), algebra_.new_uniform()};
  return add(algebra_, a, b, meaning.action == Action::wide_subtract);
}

}  // namespace gfxocc::machine
