#include "analysis/memory/lanes/executor.hpp"

namespace gfxocc::machine {
namespace {

constexpr Operand exec_operand{.kind = Operand::Kind::exec};

bool is_flag(const Operand& operand) {
  return operand.is_number() && (operand.number == 0 || operand.number == -1);
}

/// Bit `2 * a + b` of the table is the result for those operands.
Mask combined(Masks& masks, unsigned table, Mask left, Mask right) {
  if (table == a_xor_b) return masks.symmetric_difference(left, right);
  // A row that inverts its operand copies that whole mask, so `a & ~b` first asks for b.
  constexpr unsigned inverts = 0b01;
  if ((table & 3) == inverts || table >> 2 == inverts) {
    std::swap(left, right);
    table = (table & 0b1001) | (table << 1 & 0b0100) | (table >> 1 & 0b0010);
  }
  const auto row = [&](unsigned bits) {
    return masks.choose(right, (bits & 2) != 0 ? Mask::all : Mask::none,
                        (bits & 1) != 0 ? Mask::all : Mask::none);
  };
  return masks.choose(left, row(table >> 2), row(table));
}

}  // namespace

bool Executor::drops_scc() {
  if (!needs_carry_) wave_.set(scc_register, nullptr);
  return !needs_carry_;
}

void Executor::set_scc(Algebra::Outcome outcome) {
  const bool is_known = outcome.sure != 0 || outcome.possible == 0;
  wave_.write(scc_register, is_known ? Term(outcome.sure != 0 ? 1 : 0) : algebra_.new_uniform(1));
}

void Executor::scalar_move(const Operation& operation, const Meaning& meaning,
                           const Operand& from) {
  const Operand to = operation.operand(0);
  if (!to.is_exec() && !from.is_exec()) return wave_.copy_scalar(to, from, meaning.bits / 32);
  if (meaning.bits == wave_.size && (!to.is_exec() || to.number == 0))
    return wave_.write_mask(to, wave_.read_mask(from));
  if (meaning.bits == 64) return write_wide(to, read_wide(from));
  wave_.write(to, wave_.read(from));
}

void Executor::scalar_select(const Operation& operation, const Meaning& meaning) {
  const Term scc = wave_.read(scc_register);
  const Operand then = operation.source(0);
  const Operand otherwise = operation.source(1);
  if (scc.is_constant()) return scalar_move(operation, meaning, scc.number != 0 ? then : otherwise);

  const auto is_mask = [&](const Operand& each) {
    const Value* value = wave_.value_of(each);
    return each.is_exec() || is_flag(each) || (value != nullptr && value->mask);
  };
  if (meaning.bits == wave_.size && is_mask(then) && is_mask(otherwise)) {
    const Mask condition = masks_.condition(scc.uniform.name);
    const Mask mask = masks_.choose(condition, wave_.read_mask(then), wave_.read_mask(otherwise));
    return wave_.write_mask(operation.operand(0), mask, condition);
  }
  const auto word = [&](int at) {
    return algebra_.one_of(scc.uniform.name, wave_.read(then, at), wave_.read(otherwise, at));
  };
  if (meaning.bits == 64) return write_wide(operation.operand(0), {word(0), word(1)});
  wave_.write(operation.operand(0), word(0));
}

void Executor::scalar_logic(const Operation& operation, const Meaning& meaning) {
  const Operand to = operation.operand(0);
  const Operand left = operation.source(0);
  const Operand right = meaning.writes_exec ? exec_operand : operation.source(1);
  const auto is_mask = [&](const Operand& each) {
    const Value* value = wave_.value_of(each);
    return (each.is_exec() && each.number == 0) || (value != nullptr && value->mask);
  };
  if (meaning.bits == wave_.size && (is_mask(left) || is_mask(right))) {
    const Mask old = wave_.state.exec;
    const Mask mask =
        combined(masks_, meaning.table, wave_.read_mask(left), wave_.read_mask(right));
    const Value* flag = wave_.value_of(left.is_exec() ? right : left);
    wave_.write_mask(to, meaning.writes_exec ? old : mask, flag ? flag->condition : Mask::none);
    if (meaning.writes_exec) wave_.write_mask(exec_operand, mask);
    if (drops_scc()) return;
    const bool has_lane = masks_.is_within(wave_.state.not_empty, mask);
    return set_scc({masks_.sure(mask) | (has_lane ? 1 : 0), masks_.possible(mask)});
  }
  if (meaning.writes_exec) return clobber(operation, {});

  const auto word = [&](int at) {
    return apply_truth_table(algebra_, meaning.table,
                             {wave_.read(left, at), wave_.read(right, at)});
  };
  const Wide result{word(0), meaning.bits == 64 ? word(1) : Term()};
  if (!drops_scc()) set_scc(compare_wide({.relation = less | greater}, result, {}));
  if (meaning.bits == 64) return write_wide(to, result);
  wave_.write(to, result.low);
}

void Executor::scalar_compare(const Operation& operation, const Meaning& meaning) {
  if (!meaning.relation) return wave_.write(scc_register, algebra_.new_uniform(1));
  if (meaning.bits == 64)
    return set_scc(compare_wide(meaning, read_wide(operation.source(0), true),
                                read_wide(operation.source(1), true)));
  const Term right = wave_.read(operation.source(1).extended(meaning.is_signed));
  set_scc(algebra_.compare(*meaning.relation, wave_.read(operation.source(0)), right,
                           meaning.is_signed));
}

void Executor::execute_scalar(const Operation& operation, const Meaning& meaning) {
  // It runs whatever EXEC is, as if it had one lane.
  const LaneBits active = std::exchange(algebra_.active, 1);
  const Mask exec = wave_.state.exec;
  const Operand to = operation.operand(0);
  const auto source = [&](int at) { return wave_.read(operation.source(at)); };
  switch (meaning.action) {
    case Action::move:
      scalar_move(operation, meaning, operation.source(0).extended());
      break;
    case Action::select:
      scalar_select(operation, meaning);
      break;
    case Action::logic:
      scalar_logic(operation, meaning);
      break;
    case Action::compare:
      scalar_compare(operation, meaning);
      break;
    case Action::add:
    case Action::subtract: {
      const bool subtracts = meaning.action == Action::subtract;
      const Term carry = meaning.takes_carry ? wave_.read(scc_register) : Term();
      const Term rest = algebra_.add(source(1), carry);
      const Term result =
          subtracts ? algebra_.subtract(source(0), rest) : algebra_.add(source(0), rest);
      if (!drops_scc())
        wave_.write(scc_register, carry_of(algebra_, source(0), source(1), carry, subtracts));
      wave_.write(to, result);
      break;
    }
    case Action::formula:
    case Action::with_immediate: {
      const Operand last = operation.operands.back();
      const Term result =
          apply_formula(algebra_, meaning,
                        meaning.action == Action::formula
                            ? Sources{source(0), meaning.sources > 1 ? source(1) : Term()}
                            : Sources{wave_.read(to), wave_.read(last.extended())});
      if (operation.opcode->writes_scc && !drops_scc())
        set_scc(meaning.tests_result ? algebra_.compare(less | greater, result, {}, false)
                                     : Algebra::Outcome{0, 1});
      wave_.write(to, result);
      break;
    }
    case Action::other:
      clobber(operation, {});
      break;
    default:
      write_wide(to, compute_wide(meaning, operation.source(0), operation.source(1)));
      if (operation.opcode->writes_scc) wave_.write(scc_register, algebra_.new_uniform(1));
  }
  if (wave_.state.exec == exec)
    algebra_.active = active;
  else
    wave_.set_exec(wave_.state.exec);
}

}  // namespace gfxocc::machine
