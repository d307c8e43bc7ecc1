// Widening. A loop whose trips cannot be counted is followed until its header's state is a fixed
// point. An induction variable gets a new uniform term, which stands for its counter:
//
//     first trip    p = (0, 4, 8, ...)
//     second trip   p = (1024, 1028, 1032, ...)
//     every trip    p = (0, 4, 8, ...) + a multiple of 1024
//
// A register that changes is described only for the lanes that are still in the loop: those that
// have left it keep the values of different trips.
#include "analysis/memory/lanes/loop_head.hpp"

namespace gfxocc::machine {

LoopHead::LoopHead(Wave& wave, State first)
    : wave_(wave),
      head_(std::move(first)),
      entered_(head_.exec),
      name_(wave.algebra.new_name()),
      is_widened_(head_.values.size()) {}

bool LoopHead::widen_exec(const State& back) {
  Masks& masks = wave_.masks;
  Lanes needed = masks.is_within(back.exec, entered_) ? Lanes::leaving : Lanes::any;
  if (back.exec == entered_) needed = Lanes::same;
  if (needed <= lanes_) return false;
  lanes_ = needed;
  head_.exec = masks.intersect(masks.condition(), lanes_ == Lanes::leaving ? entered_ : Mask::all);
  return true;
}

Term LoopHead::stepping(std::size_t place, Term term, const Term& next, Word step) {
  const int zeros = std::countr_zero(term.uniform.bits | next.uniform.bits | step);
  const Uniform old = term.uniform;
  term.uniform = Algebra::either_of(Algebra::hash_names(name_, place), ~bits_below(zeros), old,
                                    next.uniform, step);
  // A counter that only grows is taken not to be negative. One that doubles soon would be.
  const std::uint8_t headroom = std::min(old.headroom_in_sum(), next.uniform.headroom_in_sum());
  const bool shrinks = old.name == term.uniform.name && headroom < old.headroom;
  if (term.uniform && static_cast<std::int32_t>(step) >= 0 && !shrinks)
    term.uniform.headroom = headroom;
  return term;
}

const Value* LoopHead::widen_vector(std::size_t place, const State& back) {
  Masks& masks = wave_.masks;
  Algebra& algebra = wave_.algebra;
  const Value* old = head_.values[place];
  if (old->valid == Mask::none) {
    // Spilled SGPRs are gone if their VGPR is overwritten, and so is what lay beneath.
    const bool stays = old == back.at(place) || is_widened_[place] ||
                       (!wave_.holds_spilled_sgprs(old) && old->beneath == nullptr);
    return stays ? old : wave_.lost(worse_cause(old->otherwise, {Uncertainty::loop, algebra.here}));
  }
  const Term now = wave_.read_vector(old, head_.exec, head_.empty);
  const Term next = wave_.read_vector(back.at(place), back.exec, back.empty);
  const Cause by_loop{Uncertainty::loop, algebra.here};
  const auto lose = [&] { return wave_.lost(worse_cause(worse_cause(by_loop, now), next)); };
  const auto for_active_lanes = [&](const Term& term) {
    const bool is_covered = old->valid == head_.exec &&
                            sum_in(term).uniform == sum_in(now).uniform &&
                            term.unknown_bits == now.unknown_bits;
    return is_covered ? old : wave_.keep({term, head_.exec, by_loop});
  };
  if (lanes_ == Lanes::any || now.cases > 1 || next.cases > 1) return lose();

  algebra.active = masks.possible(entered_);
  if (now.is_upper_half() || next.is_upper_half()) {
    const Term upper = algebra.one_of(name_, now, next);
    return upper.is_upper_half() ? for_active_lanes(upper) : lose();
  }
  const LaneBits staying = masks.possible(back.exec);
  const Term from = sum_in(now);
  const Term to = sum_in(next);
  if (from.is_unknown() || from.unknown_bits != to.unknown_bits ||
      !algebra.differ_only_in_sum(staying, now, next))
    return lose();
  const std::optional<Word> step = algebra.distance(staying, from, to);
  if (step == 0U && from.uniform.name == to.uniform.name) return for_active_lanes(now);
  if (!step || from.unknown_bits != 0) return lose();
  return for_active_lanes(algebra.with_sum(now, stepping(place, from, to, *step)));
}

const Value* LoopHead::widen_scalar(std::size_t place, const State& back) {
  Masks& masks = wave_.masks;
  const Value* old = head_.values[place];
  const Value* next = back.at(place);
  if (next == nullptr) return nullptr;

  // The lanes that have left, which the code after the loop turns on again.
  if (lanes_ == Lanes::leaving && next->mask == masks.without(entered_, back.exec)) {
    const Mask gone = masks.without(entered_, head_.exec);
    if (is_widened_[place] && old->mask == gone && old->half == next->half) return old;
    if (!is_widened_[place] && old->term.is_constant(0)) return wave_.mask_value(gone, next->half);
  }
  const bool is_same_mask = old->mask && old->mask == next->mask && old->half == next->half;
  if (!is_widened_[place] && is_same(old->term, next->term) && (!old->mask || is_same_mask))
    return old;
  const Term term = stepping(place, old->term, next->term, next->term.number - old->term.number);
  if (!term.uniform) return old->mask ? wave_.scalar(term.number) : old;
  const bool is_covered = !old->mask && term.uniform == old->term.uniform;
  return is_covered ? old : wave_.scalar(term);
}

bool LoopHead::widen(const State& back) {
  bool has_changed = widen_exec(back);
  wave_.budget.spend(static_cast<std::int64_t>(head_.values.size() / 128));
  for (std::size_t at = 0; at < head_.values.size(); ++at) {
    if (head_.values[at] == nullptr || (head_.values[at] == back.at(at) && !is_widened_[at]))
      continue;
    wave_.budget.spend(1);
    const Value* widened =
        is_vector(wave_.register_at(at)) ? widen_vector(at, back) : widen_scalar(at, back);
    if (widened == head_.values[at]) continue;
    head_.values[at] = widened;
    is_widened_[at] = has_changed = true;
  }
  return has_changed;
}

}  // namespace gfxocc::machine
