#include "analysis/memory/lanes/wave.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

constexpr LaneBits low_lanes = all_bits;

constexpr LaneBits in_both_halves(Word bits) { return LaneBits{bits} << 32 | bits; }

/// -1 for what is kept in no register.
int index_of(const Operand& operand, int word) {
  using enum Operand::Kind;
  if (operand.kind == registers)
    return word < operand.registers.count ? operand.registers.first + word : -1;
  if (const int index = first_ttmp + operand.number + word; operand.kind == ttmp)
    return index < first_spill_slot ? index : -1;
  return operand.kind == m0 && word == 0 ? m0_register : -1;
}

}  // namespace

void Wave::enter(State entered) {
  state = std::move(entered);
  set_exec(state.exec);
}

void Wave::set_exec(Mask exec) {
  state.exec = exec;
  algebra.active = masks.possible(masks.without(exec, state.empty));
}

std::uint32_t Wave::new_place(int index) {
  registers_.push_back(index);
  return static_cast<std::uint32_t>(registers_.size() - 1);
}

void Wave::set_at(std::size_t place, const Value* value) {
  if (place >= state.values.size()) state.values.resize(registers_.size());
  state.values[place] = value;
}

void Wave::set_new(int index, const Value* value) {
  if (places_[index] == no_place) places_[index] = new_place(index);
  set_at(places_[index], value);
}

void Wave::keep_only(const RegisterSet& needed, State& in) const {
  for (std::size_t place = 0; place < in.values.size(); ++place)
    if (registers_[place] < register_count && !needed.has(registers_[place]))
      in.values[place] = nullptr;
}

Operand Wave::vcc() const { return {range_of(vcc_lo, size / 32), Operand::Kind::registers}; }

const Value* Wave::value_of(const Operand& operand, int word) const {
  const int index = index_of(operand, word);
  return index < 0 ? nullptr : value_in(index);
}

Term Wave::read_vector(const Value* value, Mask lanes, Mask empty) {
  if (value == nullptr) return algebra.unknown(Uncertainty::undefined);
  if (value->valid != Mask::none &&
      (masks.is_within(lanes, value->valid) ||
       (empty != Mask::none && masks.is_within(masks.without(lanes, empty), value->valid))))
    return value->term;
  if (const Value* old = value->beneath;
      old != nullptr && masks.is_within(masks.intersect(lanes, value->written), empty) &&
      masks.is_within(masks.without(lanes, empty), old->valid))
    return old->term;
  return unknown_term(worse_cause(value->otherwise, value->term));
}

Term Wave::read(int index) {
  const Value* value = value_in(index);
  if (is_vector(index)) return read_vector(value, state.exec, state.empty);
  if (value == nullptr) {
    value = scalar(algebra.new_input());
    set(index, value);
  }
  return value->term;
}

Term Wave::read(const Operand& operand, int word) {
  if (const int index = index_of(operand, word); index >= 0) return read(index);
  if (operand.is_number()) return static_cast<Word>(word == 0 ? operand.number : operand.upper);
  if (operand.kind == Operand::Kind::null) return {};
  if (operand.kind == Operand::Kind::shared_base && word == 1) {
    Term aperture = algebra.new_input();
    aperture.uniform.pointer = Pointer::lds;
    return aperture;
  }
  if (operand.is_exec() && masks.is_known(state.exec) && operand.number + word < size / 32)
    return static_cast<Word>(masks.sure(state.exec) >> (32 * (operand.number + word)));
  return algebra.new_uniform();
}

/// One term for as many lanes as can be, of the active ones and of those that keep `old`.
Value Wave::overlay(const Value* old, const Term& term) {
  const LaneBits active = algebra.active;
  const bool old_shows = old != nullptr && old->valid != Mask::none && state.exec != Mask::all;
  if (term.is_lost()) {
    const Mask rest = old_shows ? masks.without(old->valid, state.exec) : Mask::none;
    if (rest != Mask::none && !masks.is_large(rest)) return {old->term, rest, term.cause};
    return {unknown_term(term.cause), Mask::none, term.cause};
  }

  Value value{term, state.exec, {Uncertainty::divergent, algebra.here}};
  if (old != nullptr && old->term.unknown_bits != 0 && old->term.cause.why >= Uncertainty::loaded)
    value.otherwise = old->term.cause;
  if (old_shows && can_mix(term, old->term)) {
    const LaneBits same = algebra.agreeing(active, term, old->term);
    const Mask kept = masks.intersect(old->valid, masks.of(~active | same));
    const Mask valid = masks.unite(masks.intersect(state.exec, masks.of(active)), kept);
    if (kept != Mask::none && !masks.is_large(valid)) {
      algebra.active = active | masks.possible(kept);
      value.term = algebra.select(active, term, old->term);
      algebra.active = active;
      value.valid = valid;
    }
  }
  return value;
}

void Wave::write_vector(int index, const Term& term) {
  if (algebra.active == 0) return;
  const Value* old = value_in(index);
  Value value = overlay(old, term);
  if (old != nullptr && old->beneath != nullptr && old->written == state.exec) old = old->beneath;
  // One layer is enough for an if-else, and keeps reads quick.
  if (state.exec != Mask::all && old != nullptr && old->valid != Mask::none) {
    value.beneath = old;
    value.written = state.exec;
  }
  set(index, keep(value));
}

void Wave::write(int index, const Term& term) {
  if (is_vector(index)) return write_vector(index, term);
  set(index, scalar(term.is_uniform() ? term : algebra.new_uniform()));
}

void Wave::write(const Operand& operand, const Term& term, int word) {
  if (const int index = index_of(operand, word); index >= 0) return write(index, term);
  if (!operand.is_exec() || operand.number + word >= size / 32) return;
  const Mask half = masks.of(low_lanes << (32 * (operand.number + word)));
  const Value value{.term = term.is_uniform() ? term : algebra.new_uniform()};
  set_exec(masks.choose(half, mask_in(&value, both_halves), state.exec));
}

const Value* Wave::mask_value(Mask mask, Halves half, Mask condition) {
  const int shift = half == high_half ? 32 : 0;
  const Term term = masks.is_known(mask)
                        ? static_cast<Word>(masks.sure(mask) >> shift)
                        : algebra.new_uniform(static_cast<Word>(masks.possible(mask) >> shift));
  return keep({.term = term, .mask = mask, .half = half, .condition = condition});
}

/// Only the lanes of that half mean anything.
Mask Wave::mask_in(const Value* value, Halves half) {
  if (value == nullptr) return masks.condition();
  if (value->mask && (value->half & half) == half) return *value->mask;
  const Term& term = value->term;
  if (term.is_constant()) return masks.of(in_both_halves(term.number));
  const Mask bits = masks.condition(Algebra::hash_names(term.uniform.name, term.number));
  return term.number != 0 ? bits
                          : masks.intersect(bits, masks.of(in_both_halves(term.uniform.bits)));
}

const Value* Wave::scalar_value(const Operand& operand, int word) {
  const int index = index_of(operand, word);
  if (index < first_sgpr)
    return scalar(operand.registers.is_vector() ? algebra.new_uniform() : read(operand, word));
  read(index);
  return value_in(index);
}

Mask Wave::read_mask(const Operand& operand) {
  if (operand.is_exec() && operand.number == 0) return state.exec;
  const Mask low = mask_in(scalar_value(operand, 0), low_half);
  if (size == 32) return low;
  const Mask high = mask_in(scalar_value(operand, 1), high_half);
  return low == high ? low : masks.choose(masks.of(low_lanes), low, high);
}

void Wave::write_mask(const Operand& operand, Mask mask, Mask condition) {
  mask = masks.simplified(mask);
  if (operand.is_exec() && operand.number == 0) return set_exec(mask);
  for (int word = 0; word < size / 32; ++word)
    if (const int index = index_of(operand, word); index >= first_sgpr)
      set(index, mask_value(mask, word == 0 ? low_half : high_half, condition));
}

void Wave::copy_scalar(const Operand& to, const Operand& from, int words) {
  const std::array values{scalar_value(from, 0), words > 1 ? scalar_value(from, 1) : nullptr};
  for (int word = 0; word < words; ++word)
    if (const int index = index_of(to, word); index >= first_sgpr) set(index, values.at(word));
}

/// Only a constant can stand in one lane of a term. Anything else is taken for a spilled SGPR.
void Wave::write_lane(int vgpr, int lane, const Operand& from) {
  const Value* old = value_in(vgpr);
  if (old != &spill_vgpr_ && (old == nullptr || old != last_patched_.lookup(vgpr))) {
    budget.spend(size);
    for (int each = 0; each < size; ++each)
      if (const auto found = lane_spills_.find({vgpr, each}); found != lane_spills_.end())
        set_at(found->second, nullptr);
  }
  const Value* value = scalar_value(from, 0);
  if (old != nullptr && old->term.is_known() && value->term.is_constant()) {
    const Term patched = algebra.by_lane(
        [&](int each) { return each == lane ? value->term.number : old->term.at(each); });
    set(vgpr, last_patched_[vgpr] = keep(
                  {patched, masks.unite(old->valid, masks.of(lane_bit(lane))), old->otherwise}));
  } else {
    set(vgpr, &spill_vgpr_);
  }
  const auto [entry, is_new] = lane_spills_.try_emplace({vgpr, lane});
  if (is_new) entry->second = new_place(first_lane_spill);
  set_at(entry->second, value);
}

void Wave::note_equality(Mask holds, const Term& left, const Term& right) {
  const bool is_by_rank = (left.role == Role::rank && right.is_uniform()) ||
                          (right.role == Role::rank && left.is_uniform());
  if (is_by_rank) return selections_.push_back({holds, algebra.by_lane(std::identity()).lanes});
  if (!left.is_sum() || !right.is_sum()) return;
  if (const Term keys = algebra.as_uniform(algebra.subtract(left, right)); keys.lanes != nullptr)
    selections_.push_back({holds, keys.lanes});
}

const Word* Wave::keys_of_active_lanes() {
  constexpr std::size_t most_tried = 8;
  if (selections_.empty() || masks.sure(state.exec) != 0) return nullptr;
  for (const Selection& each : llvm::reverse(llvm::ArrayRef(selections_).take_back(most_tried)))
    if (masks.is_within(state.exec, each.lanes)) return each.keys;
  return nullptr;
}

bool Wave::reload_from_lane(const Operand& to, int vgpr, int lane) {
  const int index = index_of(to, 0);
  if (value_in(vgpr) != &spill_vgpr_ || index < first_sgpr) return false;
  const auto found = lane_spills_.find({vgpr, lane});
  set(index, found != lane_spills_.end() ? state.at(found->second) : nullptr);
  return true;
}

}  // namespace gfxocc::machine
