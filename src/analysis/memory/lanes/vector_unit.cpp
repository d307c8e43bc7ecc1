#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/lanes/executor.hpp"

namespace gfxocc::machine {
namespace {

/// Some bits of a register.
struct Part {
  int first = 0;
  int count = 32;
};

// The modifier of an SDWA source that extends its sign.
constexpr std::uint8_t extends_sign = 16;

Part part_of(int selector) {
  if (selector < 4) return {8 * selector, 8};
  return selector < 6 ? Part{16 * (selector - 4), 16} : Part();
}

}  // namespace

/// What an instruction's fields and modifiers say.
struct Executor::Form {
  enum Rest : std::uint8_t { zeros, sign, kept };

  /// Absent if it has one that is not modelled, such as `clamp` or `neg`.
  static std::optional<Form> of(const Operation& operation, const Meaning& meaning) {
    llvm::ArrayRef<Operand> fields = operation.fields();
    Form form;
    unsigned allowed = meaning.bits == 16 ? Operand::op_sel | Operand::op_sel_hi : 0;
    if (meaning.action == Action::packed_move) allowed = Operand::op_sel | Operand::op_sel_hi;
    if (meaning.is_sdwa) {
      allowed = extends_sign;
      const std::size_t sources = std::min(meaning.sources, 2);
      const std::size_t count = sources + (meaning.action == Action::compare ? 0 : 2);
      if (fields.size() < count) return std::nullopt;
      for (std::size_t at = 0; at < sources; ++at)
        form.sources.at(at) = part_of(fields.take_back(sources)[at].number);
      if (count > sources) {
        form.result = part_of(fields.take_back(count)[0].number);
        form.rest = static_cast<Rest>(fields.take_back(count)[1].number);
      }
      fields = fields.drop_back(count);
    }
    if (meaning.action == Action::truth_table && !fields.empty())
      form.table = static_cast<unsigned>(fields.consume_front().number);
    const auto is_odd = [&](const Operand& each) {
      return (each.modifiers & ~allowed) != 0 ||
             (each.is_number() && (each.modifiers & Operand::op_sel) != 0);
    };
    if (llvm::any_of(operation.operands, is_odd) ||
        llvm::any_of(fields, [](const Operand& each) { return each.number != 0; }))
      return std::nullopt;
    return form;
  }

  std::array<Part, 3> sources;
  Part result;
  Rest rest = zeros;
  unsigned table = 0;
};

Term Executor::source(const Operation& operation, const Meaning& meaning, const Form& form,
                      int at) {
  const Operand operand = operation.source(at);
  Term term = wave_.read(operand);
  if (meaning.is_sdwa) {
    const Part part = form.sources.at(at);
    term = algebra_.extract(term, part.first, part.count, (operand.modifiers & extends_sign) != 0);
  }
  // The addend of `v_mad_u32_u16` is whole.
  if (meaning.bits != 16 || (at == 2 && !meaning.writes_half)) return term;
  const bool is_high =
      operand.registers.halves == high_half || (operand.modifiers & Operand::op_sel) != 0;
  return algebra_.extract(term, is_high ? 16 : 0, 16, meaning.is_signed);
}

void Executor::write_result(const Operation& operation, const Meaning& meaning, const Form& form,
                            Term term) {
  const Operand to = operation.operand(0);
  const bool clears_half = launch_.target->generation < 10 && !meaning.keeps_other_half;
  if (meaning.writes_half && clears_half) {
    term = algebra_.insert({}, term, 0, 16);
  } else if (meaning.writes_half) {
    const bool is_high = to.registers.halves == high_half ||
                         (operation.source(0).modifiers & Operand::op_sel_hi) != 0;
    // gfx8 and gfx9 differ among themselves in what their `v_mad_u16` does to the rest.
    const bool is_uncertain =
        launch_.target->generation < 10 && !is_high && meaning.formula == Formula::multiply_add;
    const Term old = is_uncertain ? algebra_.unknown(Uncertainty::instruction) : wave_.read(to);
    term = algebra_.insert(old, term, is_high ? 16 : 0, 16);
  }
  if (const auto [first, count] = form.result; count < 32) {
    term = form.rest == Form::sign
               ? algebra_.shift_left(algebra_.extract(term, 0, count, true), first)
               : algebra_.insert(form.rest == Form::kept ? wave_.read(to) : Term(), term, first,
                                 count);
  }
  wave_.write(to, term);
}

Term Executor::unmodelled(const Operation& operation, bool is_pure) {
  Cause cause{Uncertainty::instruction, algebra_.here};
  for (const RegisterRange& range : operation.reads) {
    if (!range.is_vector()) continue;
    const Term term = wave_.read(range.first);
    cause = worse_cause(cause, term);
    is_pure = is_pure && range.count == 1 && algebra_.as_uniform(term).is_uniform();
  }
  return is_pure ? algebra_.new_uniform() : unknown_term(cause);
}

Term Executor::select(const Operand& condition, const Term& then, const Term& otherwise) {
  const Mask exec = wave_.state.exec;
  const Mask mask = wave_.read_mask(condition);
  const LaneBits set = masks_.possible(masks_.intersect(exec, mask)) & algebra_.active;
  const LaneBits clear = masks_.possible(masks_.without(exec, mask)) & algebra_.active;
  if (set != 0 && clear != 0 && ((set & clear) != 0 || !can_mix(then, otherwise))) {
    if (otherwise.is_constant(masked_offset)) return algebra_.masked(then, {set & ~clear, set});
    if (then.is_constant(masked_offset)) return algebra_.masked(otherwise, {clear & ~set, clear});
  }
  if ((set & clear) == 0 || (can_mix(then, otherwise) &&
                             algebra_.agreeing(set & clear, then, otherwise) == (set & clear)))
    return algebra_.select(set, then, otherwise);

  if (const Value* flag = wave_.value_of(condition); flag && flag->condition != Mask::none) {
    const Mask differing =
        masks_.intersect(exec, masks_.symmetric_difference(mask, flag->condition));
    if (differing == Mask::none || differing == exec)
      return algebra_.one_of(algebra_.new_name(), then, otherwise);
  }
  const bool is_by_data = tests_of_data_.contains(masks_.newest_condition(mask));
  const Cause cause{is_by_data ? Uncertainty::loaded : Uncertainty::divergent, algebra_.here};
  return unknown_term(worse_cause(worse_cause(cause, then), otherwise));
}

void Executor::vector_compare(const Operation& operation, const Meaning& meaning,
                              const Form* form) {
  Algebra::Outcome outcome{0, algebra_.active};
  bool is_uniform = false;
  std::array<Term, 2> low_words;
  if (form == nullptr || !meaning.relation) {
    low_words[0] = unmodelled(operation, false);
    check_shape_of(low_words[0]);
  } else if (meaning.bits == 64) {
    const Wide left = read_wide(operation.source(0), meaning.is_signed);
    const Wide right = read_wide(operation.source(1), meaning.is_signed);
    outcome = compare_wide(meaning, left, right);
    low_words = {left.low, right.low};
    is_uniform = left.low.is_uniform() && left.high.is_uniform() && right.low.is_uniform() &&
                 right.high.is_uniform();
  } else {
    const Term left = source(operation, meaning, *form, 0);
    const Term right = source(operation, meaning, *form, 1);
    check_shape_of(left);
    check_shape_of(right);
    outcome = algebra_.compare(*meaning.relation, left, right, meaning.is_signed);
    is_uniform = left.is_uniform() && right.is_uniform();
    low_words = {left, right};
  }
  const Mask condition = outcome.sure == outcome.possible ? Mask::none : masks_.condition();
  const auto is_loaded = [](const Term& each) {
    return each.unknown_bits != 0 && each.cause.why == Uncertainty::loaded;
  };
  if (condition != Mask::none && llvm::any_of(low_words, is_loaded))
    tests_of_data_.insert(condition);
  if (condition != Mask::none && meaning.relation == equal)
    wave_.note_equality(condition, low_words[0], low_words[1]);
  if (condition != Mask::none && meaning.relation == opposite(equal))
    wave_.note_equality(masks_.inverse(condition), low_words[0], low_words[1]);
  const Mask mask = masks_.intersect(
      wave_.state.exec,
      masks_.choose(condition, masks_.of(outcome.possible), masks_.of(outcome.sure)));
  if (operation.result_count > 0)
    wave_.write_mask(operation.operand(0), mask, is_uniform ? condition : Mask::none);
  else if (!operation.writes.empty())
    wave_.write_mask(wave_.vcc(), mask, is_uniform ? condition : Mask::none);
  if (meaning.writes_exec) wave_.set_exec(masks_.simplified(mask));
}

bool Executor::drops_carry(const Operand& to) {
  if (needs_carry_ || !to.registers.is_scalar()) return false;
  wave_.fill(to.registers.first, to.registers.end(), nullptr);
  return true;
}

/// Also writes the carry.
Term Executor::with_carry(const Operation& operation, const Meaning& meaning, Sources sources) {
  const bool subtracts = meaning.action != Action::add;
  if (meaning.action == Action::subtract_reversed) std::swap(sources[0], sources[1]);
  const bool names_carries = operation.result_count > 1;
  Term carry;
  if (meaning.takes_carry) {
    carry = select(names_carries ? operation.source(2) : wave_.vcc(), 1, 0);
    if (carry.is_unknown()) carry = algebra_.upper_half(carry.cause);
  }
  const Wide high = add(algebra_, {carry.is_upper_half() ? carry : Term(), sources[0]},
                        {carry.is_upper_half() ? carry : Term(), sources[1]}, subtracts);
  if (const Operand to = names_carries ? operation.operand(1) : wave_.vcc(); !drops_carry(to)) {
    const Term out = carry_of(algebra_, sources[0], sources[1], carry, subtracts);
    const Mask lanes =
        out.is_known() ? masks_.of(algebra_.agreeing(algebra_.active, out, 1)) : masks_.condition();
    // Only 0 borrows when 1 is taken from it.
    if (!out.is_known() && subtracts && sources[1].is_constant(1) && carry.is_constant(0))
      wave_.note_equality(lanes, sources[0], {});
    wave_.write_mask(to, masks_.intersect(wave_.state.exec, lanes),
                     out.is_uniform() && out.uniform ? lanes : Mask::none);
  }
  return subtracts ? algebra_.subtract(high.high, carry) : algebra_.add(high.high, carry);
}

/// `v_mbcnt`. Of EXEC it numbers the active lanes, which is how the compiler picks one of them.
Term Executor::count_lanes(const Operation& operation, bool is_high, const Sources& sources) {
  if (sources[0].is_plain()) {
    const int first = is_high ? 32 : 0;
    const Term below =
        algebra_.by_lane([&](int lane) { return bits_below(std::max(lane - first, 0)); });
    return algebra_.add(algebra_.lanewise([](Word x, Word, Word) { return Word(std::popcount(x)); },
                                          algebra_.bit_and(sources[0], below)),
                        sources[1]);
  }
  const Operand counted = operation.source(0);
  const Value* copy = wave_.value_of(counted);
  const bool is_of_exec = counted.is_exec()
                              ? counted.number == (is_high ? 1 : 0)
                              : copy != nullptr && copy->mask == wave_.state.exec &&
                                    (copy->half & (is_high ? high_half : low_half)) != 0;
  Term count = algebra_.opaque(Uncertainty::divergent,
                               {algebra_.unknown(Uncertainty::divergent), sources[1]});
  if (is_of_exec && (is_high ? sources[1].role == Role::low_rank : sources[1].is_uniform()))
    count.role = is_high || wave_.size == 32 ? Role::rank : Role::low_rank;
  return count;
}

bool Executor::execute_across_lanes(const Operation& operation, const Meaning& meaning) {
  const Operand to = operation.operand(0);
  const Operand from = operation.source(0);
  if (meaning.action == Action::read_first_lane) {
    Term term = algebra_.as_uniform(wave_.read(from));
    check_shape_of(term);
    const LaneBits first = algebra_.active & ~(algebra_.active - 1);
    if (term.is_sum() && (masks_.sure(wave_.state.exec) & first) != 0) {
      term.number = term.at(std::countr_zero(first));
      term.lanes = nullptr;
    }
    wave_.write(to, first != 0 ? term : algebra_.new_uniform());
    return true;
  }
  const Term lane = wave_.read(operation.source(1));
  const int number = static_cast<int>(lane.number) & (wave_.size - 1);
  if (meaning.action == Action::write_lane) {
    if (!to.registers.is_vector()) return false;
    if (lane.is_constant())
      wave_.write_lane(to.registers.first, number, from);
    else
      wave_.set(to.registers.first, wave_.lost({Uncertainty::instruction, algebra_.here}));
    return true;
  }
  if (!lane.is_constant() || !from.registers.is_vector()) return false;
  if (wave_.reload_from_lane(to, from.registers.first, number)) return true;
  Term term = wave_.read_vector(wave_.value_of(from), masks_.of(lane_bit(number)), Mask::none);
  if (!term.is_sum()) return false;
  term.number = term.at(number);
  term.lanes = nullptr;
  wave_.write(to, term);
  return true;
}

bool Executor::execute_wide(const Operation& operation, const Meaning& meaning) {
  const auto word = [&](int at, int which = 0) { return wave_.read(operation.source(at), which); };
  Wide result;
  switch (meaning.action) {
    case Action::move:
      result = read_wide(operation.source(0));
      break;
    case Action::packed_move: {
      const auto pick = [&](int at) {
        return word(at, (operation.source(at).modifiers & Operand::op_sel) != 0 ? 1 : 0);
      };
      result = {pick(0), pick(1)};
      break;
    }
    case Action::wide_multiply_add:
      result = add(algebra_, multiply(algebra_, word(0), word(1), meaning.is_signed),
                   read_wide(operation.source(2), meaning.is_signed));
      if (operation.result_count > 1 && !drops_carry(operation.operand(1)))
        wave_.write_mask(operation.operand(1), masks_.condition());
      break;
    case Action::wide_shift_add:
      // The hardware shifts by at most 4.
      if (!word(1).is_constant() || word(1).number > 4) return false;
      result = add(algebra_, shift_left(algebra_, read_wide(operation.source(0)), word(1)),
                   read_wide(operation.source(2)));
      break;
    case Action::wide_shift_left:
    case Action::wide_shift_right:
      result = compute_wide(meaning, operation.source(1), operation.source(0));
      break;
    default:
      result = compute_wide(meaning, operation.source(0), operation.source(1));
  }
  write_wide(operation.operand(0), result);
  return true;
}

void Executor::execute_vector(const Operation& operation, const Meaning& meaning) {
  using enum Action;
  const auto give_up = [&] {
    clobber(operation, unmodelled(operation, meaning.action == pure && meaning.bits == 32 &&
                                                 !meaning.is_sdwa &&
                                                 operation.result().halves == both_halves));
  };
  if (meaning.action == other || (meaning.action == pure && meaning.formula == Formula::none))
    return give_up();
  const std::optional<Form> form = Form::of(operation, meaning);
  if (meaning.action == compare) return vector_compare(operation, meaning, form ? &*form : nullptr);
  if (!form) return give_up();
  if (meaning.action == read_first_lane || meaning.action == read_lane ||
      meaning.action == write_lane)
    return execute_across_lanes(operation, meaning) ? void() : give_up();
  if (meaning.bits == 64 || meaning.action == wide_multiply_add || meaning.action == packed_move)
    return execute_wide(operation, meaning) ? void() : give_up();

  Sources sources;
  for (int at = 0; at < meaning.sources; ++at)
    sources.at(at) = source(operation, meaning, *form, at);
  Term result;
  if (meaning.action == formula || meaning.action == pure) {
    result = apply_formula(algebra_, meaning, sources);
    // On gfx8 every add writes a carry.
    if (operation.writes.size() > 1) clobber(operation, wave_.read(operation.operand(0)));
  } else if (meaning.action == Action::select) {
    const Operand named = operation.source(2);
    const bool is_named = named.kind != Operand::Kind::other && !named.is_field();
    result = Executor::select(is_named ? named : wave_.vcc(), sources[1], sources[0]);
  } else if (meaning.action == truth_table) {
    result = apply_truth_table(algebra_, form->table, sources);
  } else if (meaning.action == Action::count_lanes) {
    result = Executor::count_lanes(operation, meaning.is_high, sources);
  } else {
    result = with_carry(operation, meaning, sources);
  }
  write_result(operation, meaning, *form, result);
}

/// Both halves read before either writes. The first's sources lead the list, the second's end it.
void Executor::execute_dual(const Operation& operation, const Meanings& meanings) {
  const auto compute = [&](const Meaning& meaning, bool is_second) {
    const int count = meaning.sources;
    const int first = is_second ? static_cast<int>(operation.operands.size()) - count : 2;
    Sources sources;
    for (int at = 0; at < count; ++at) sources.at(at) = wave_.read(operation.operand(first + at));
    if (meaning.formula != Formula::none) return apply_formula(algebra_, meaning, sources);
    if (meaning.action == Action::select) return select(wave_.vcc(), sources[1], sources[0]);
    return algebra_.opaque(Uncertainty::instruction,
                           {sources[0], sources[1], algebra_.unknown(Uncertainty::instruction)});
  };
  const std::array results{compute(meanings.first, false), compute(*meanings.second, true)};
  wave_.write(operation.operand(0), results[0]);
  wave_.write(operation.operand(1), results[1]);
}

}  // namespace gfxocc::machine
