// The join of two states, where two paths meet. The hard case is the branch that skips an `if`
// when no lane takes it:
//
//     v = a;  s_and_saveexec c;  s_cbranch_execz L;  v = b;  L:
//
// One path brings `a`, and the other `b` in the lanes of `c`. But on the first `c` is empty, so the
// second describes both, and nothing is lost.
//
// One new condition stands for "it came by the left path" in all registers, so a flag that tells
// the paths apart still goes with the values that each has set.
#include "analysis/memory/lanes/wave.hpp"

namespace gfxocc::machine {

struct Wave::Join {
  const State& left;
  const State& right;
  Mask came_left;
  std::uint64_t name;
};

Mask Wave::merge_masks(Join& join, Mask left, Mask right) {
  if (masks.agree(left, right, join.right.empty)) return left;
  if (masks.agree(left, right, join.left.empty)) return right;
  return masks.simplified(masks.choose(join.came_left, left, right));
}

const Value* Wave::merge_scalars(Join& join, const Value* left, const Value* right) {
  if (left == nullptr || right == nullptr) return nullptr;
  if (is_same(left->term, right->term) && left->mask == right->mask) return left;
  Value value{.term = algebra.one_of(join.name, left->term, right->term)};
  const auto is_flag = [](const Value* each) {
    return each->term.is_constant(0) || each->term.is_constant(all_bits);
  };
  value.half = static_cast<Halves>(left->half & right->half);
  if (value.half != no_half && (left->mask || right->mask || (is_flag(left) && is_flag(right))))
    value.mask = merge_masks(join, mask_in(left, value.half), mask_in(right, value.half));
  else
    value.half = both_halves;
  return keep(value);
}

/// Whether `value` is `other` apart from a write that has no lanes on the other's path.
bool Wave::describes(const Value* value, const Value* other, Mask empty) {
  return value != nullptr && other != nullptr && value->beneath == other &&
         masks.is_within(value->written, empty);
}

const Value* Wave::merge_vectors(Join& join, const Value* left, const Value* right) {
  if (describes(left, right, join.right.empty)) return left;
  if (describes(right, left, join.left.empty)) return right;
  const Value nothing{unknown_term({})};
  const Value& a = left != nullptr ? *left : nothing;
  const Value& b = right != nullptr ? *right : nothing;
  if (a.valid == Mask::none && b.valid == Mask::none) {
    const Value* result = b.otherwise.why > a.otherwise.why ? right : left;
    const bool says_more = result == &spill_vgpr_ || (result != nullptr && result->beneath);
    return says_more ? lost(result->otherwise) : result;
  }

  Value value{.otherwise = worse_cause(worse_cause(a.otherwise, b.otherwise),
                                       {Uncertainty::divergent, algebra.here})};
  const auto take = [&](const Term& term, Mask if_left, Mask if_right) {
    value.term = term;
    value.valid = masks.choose(join.came_left, if_left, if_right);
    if (masks.is_large(value.valid)) value.valid = masks.of(masks.sure(value.valid));
    return keep(value);
  };
  // Lanes that cannot be there on one path have whatever the other gives them.
  if (b.valid == Mask::none ||
      (a.valid != Mask::none && masks.is_within(a.valid, join.right.empty)))
    return take(a.term, a.valid, masks.intersect(a.valid, join.right.empty));
  if (a.valid == Mask::none || masks.is_within(b.valid, join.left.empty))
    return take(b.term, masks.intersect(b.valid, join.left.empty), b.valid);

  const LaneBits in_left = masks.possible(a.valid);
  const LaneBits in_both = in_left & masks.possible(b.valid);
  algebra.active = in_left | masks.possible(b.valid);
  const bool is_skip = join.left.empty != join.right.empty;
  if (can_mix(a.term, b.term)) {
    const LaneBits differing = in_both & ~algebra.agreeing(in_both, a.term, b.term);
    if (differing == 0) return take(algebra.select(in_left, a.term, b.term), a.valid, b.valid);
    // What was written under a mask, against the branch around it.
    const Mask changed = masks.of(differing);
    const Mask new_left = masks.intersect(a.valid, changed);
    if (is_skip && masks.is_within(new_left, join.right.empty))
      return take(algebra.select(in_left, a.term, b.term), a.valid,
                  masks.choose(changed, new_left, b.valid));
    const Mask new_right = masks.intersect(b.valid, changed);
    if (is_skip && masks.is_within(new_right, join.left.empty))
      return take(algebra.select(masks.possible(b.valid), b.term, a.term),
                  masks.choose(changed, new_right, a.valid), b.valid);
  }
  algebra.active = in_both;
  if (in_both == 0) return take(a.term, a.valid, Mask::none);
  const Term term = algebra.one_of(join.name, a.term, b.term);
  if (term.is_lost()) return lost(term.cause);
  const Mask lanes = masks.of(in_both);
  return take(term, masks.intersect(a.valid, lanes), masks.intersect(b.valid, lanes));
}

void Wave::merge(State& into, const State& other, const RegisterSet* needed) {
  Join join{into, other, masks.condition(), algebra.new_name()};
  const LaneBits active = algebra.active;
  into.values.resize(std::max(into.values.size(), other.values.size()));
  budget.spend(static_cast<std::int64_t>(into.values.size() / 128));
  for (std::size_t place = 0; place < into.values.size(); ++place) {
    const Value*& left = into.values[place];
    const Value* right = other.at(place);
    if (left == right) continue;
    const int index = registers_[place];
    if (needed != nullptr && index < register_count && !needed->has(index)) {
      left = nullptr;
      continue;
    }
    budget.spend(1);
    algebra.active = 1;
    left = is_vector(index) ? merge_vectors(join, left, right) : merge_scalars(join, left, right);
  }
  algebra.active = active;
  into.exec = merge_masks(join, into.exec, other.exec);
  into.empty = masks.intersect(into.empty, other.empty);
  into.not_empty = masks.unite(into.not_empty, other.not_empty);
  if (masks.is_large(into.not_empty)) into.not_empty = Mask::all;
  into.path_weight += other.path_weight;
}

}  // namespace gfxocc::machine
