#include "analysis/memory/lanes/masks.hpp"

#include <algorithm>
#include <bit>

#include "gfxocc/banks.hpp"

namespace gfxocc::machine {
namespace {

constexpr std::size_t first_slots = 1024;
constexpr std::size_t most_kept_nodes = 20'000;

static_assert(budget::mask_paths < UINT8_MAX, "A node has eight bits for its paths.");

}  // namespace

Masks::Masks(int wave_size)
    : all_(~LaneBits{0} >> (most_lanes - wave_size)), nodes_{{}, {all_, all_}}, tests_(1) {
  resize_tables(first_slots);
}

void Masks::restart(StepBudget& budget) {
  if (nodes_.size() > most_kept_nodes) *this = Masks(std::popcount(all_));
  budget_ = &budget;
  conditions_ = 0;
  depth_ = 0;
  keyed_.clear();
}

void Masks::resize_tables(std::size_t slots) {
  slot_shift_ = 64 - std::countr_zero(slots);
  nodes_.reserve(slots);
  buckets_.assign(slots, Mask::none);
  for (std::size_t at = 2; at < nodes_.size(); ++at)
    nodes_[at].next = std::exchange(bucket_of(nodes_[at]), static_cast<Mask>(at));
  answers_.assign(slots, {});
}

Mask& Masks::bucket_of(const Node& each) {
  return buckets_[each.condition == 0
                      ? slot_of(each.sure ^ each.sure >> 32)
                      : slot_of(static_cast<Mask>(each.condition), each.then, each.otherwise)];
}

Mask Masks::find_or_add(const Node& wanted) {
  if (nodes_.size() == buckets_.size()) resize_tables(4 * buckets_.size());
  Mask& first = bucket_of(wanted);
  for (Mask at = first; at != Mask::none; at = node(at).next)
    if (const Node& each = node(at); each.then == wanted.then &&
                                     each.otherwise == wanted.otherwise &&
                                     each.condition == wanted.condition && each.sure == wanted.sure)
      return at;
  nodes_.emplace_back(wanted).next = first;
  return first = static_cast<Mask>(nodes_.size() - 1);
}

Mask Masks::branch(std::uint32_t condition, Mask then, Mask otherwise) {
  if (then == otherwise) return then;
  const std::uint32_t paths = node(then).paths + node(otherwise).paths;
  return find_or_add({sure(then) & sure(otherwise), possible(then) | possible(otherwise), condition,
                      std::min(paths, budget::mask_paths + 1), then, otherwise});
}

Mask Masks::condition() {
  if (++conditions_ == tests_.size()) tests_.push_back(branch(conditions_, Mask::all, Mask::none));
  return tests_[conditions_];
}

Mask Masks::condition(std::uint64_t key) {
  const auto [entry, is_new] = keyed_.try_emplace({key, 0});
  if (is_new) entry->second = condition();
  return entry->second;
}

template <class Visit>
Mask Masks::split(Question masks, Visit visit) {
  const std::uint32_t newest = std::max<std::uint32_t>(
      {node(masks.first).condition, node(masks.second).condition, node(masks.third).condition});
  const auto given = [&](Mask Node::* side) {
    const auto part = [&](Mask mask) {
      return node(mask).condition == newest ? node(mask).*side : mask;
    };
    return Question{part(masks.first), part(masks.second), part(masks.third)};
  };
  // The first step is part of the instruction's own.
  if (depth_ > 0) budget_->spend(1);
  if (++depth_ > budget::mask_depth) throw Abandoned{Uncertainty::budget};
  const Mask result = visit(newest, given(&Node::then), given(&Node::otherwise));
  --depth_;
  return result;
}

Mask Masks::work_out_choice(Question masks) {
  const auto [test, then, otherwise, kind] = masks;
  if (is_known(test) && is_known(then) && is_known(otherwise))
    return of((sure(test) & sure(then)) | (~sure(test) & sure(otherwise)));
  return split(masks, [&](std::uint32_t newest, Question set, Question clear) {
    const Mask if_set = choose(set.first, set.second, set.third);
    return branch(newest, if_set, choose(clear.first, clear.second, clear.third));
  });
}

Mask Masks::work_out_difference(Question masks) {
  if (is_known(masks.first) && is_known(masks.second))
    return of(sure(masks.first) ^ sure(masks.second));
  return split(masks, [&](std::uint32_t newest, Question set, Question clear) {
    const Mask if_set = symmetric_difference(set.first, set.second);
    return branch(newest, if_set, symmetric_difference(clear.first, clear.second));
  });
}

/// The result is `all` for yes.
Mask Masks::work_out_agreement(Question masks) {
  const auto [left, right, ignored, kind] = masks;
  const LaneBits may_differ = (possible(left) & ~sure(right)) | (possible(right) & ~sure(left));
  if ((may_differ & ~sure(ignored)) == 0) return Mask::all;
  const LaneBits sometimes = (possible(left) ^ possible(right)) | (sure(left) ^ sure(right));
  const LaneBits always = (sure(left) & ~possible(right)) | (sure(right) & ~possible(left));
  if (((sometimes & ~possible(ignored)) | (always & ~sure(ignored))) != 0) return Mask::none;
  return split(masks, [&](std::uint32_t, Question set, Question clear) {
    const bool holds =
        agree(set.first, set.second, set.third) && agree(clear.first, clear.second, clear.third);
    return holds ? Mask::all : Mask::none;
  });
}

Mask Masks::simplified(Mask mask) {
  if (!is_large(mask)) return mask;
  const Mask most = of(possible(mask));
  const Mask least = of(sure(mask));
  return choose(condition(), most, least);
}

}  // namespace gfxocc::machine
