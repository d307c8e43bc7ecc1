#include "analysis/memory/lanes/masks.hpp"

#include <algorithm>

namespace gfxocc::machine {
namespace {

constexpr std::size_t most_kept_choices = 50'000;
constexpr int key_bits = 21;

std::uint64_t key_of(std::uint32_t first, Mask then, Mask otherwise) {
  const auto second = static_cast<std::uint64_t>(then);
  const auto third = static_cast<std::uint64_t>(otherwise);
  if ((first | second | third) >> key_bits != 0) throw Abandoned{Uncertainty::budget};
  // LLVM's hash hardly sees the high bits. This mixes them down, and keeps different keys apart.
  std::uint64_t key = (std::uint64_t{first} << key_bits | second) << key_bits | third;
  key = (key ^ key >> 32) * 0x9e37'79b9'7f4a'7c15 & INT64_MAX;
  return key ^ key >> 32;
}

}  // namespace

Masks::Masks(int wave_size)
    : all_(~LaneBits{0} >> (most_lanes - wave_size)), nodes_{{}, {all_, all_}}, tests_(1) {}

void Masks::restart(StepBudget& budget) {
  if (choices_.size() + agreements_.size() + nodes_.size() > most_kept_choices)
    *this = Masks(std::popcount(all_));
  budget_ = &budget;
  conditions_ = 0;
  depth_ = 0;
  keyed_.clear();
}

Mask Masks::add(const Node& fresh) {
  nodes_.push_back(fresh);
  return static_cast<Mask>(nodes_.size() - 1);
}

Mask Masks::of(LaneBits lanes) {
  lanes &= all_;
  if (lanes == 0 || lanes == all_) return lanes == 0 ? Mask::none : Mask::all;
  const auto [entry, is_new] = leaves_.try_emplace({lanes, 0});
  if (is_new) entry->second = add({lanes, lanes});
  return entry->second;
}

Mask Masks::branch(std::uint32_t condition, Mask then, Mask otherwise) {
  if (then == otherwise) return then;
  if (then == Mask::all && otherwise == Mask::none) return tests_[condition];
  const auto [entry, is_new] = branches_.try_emplace(key_of(condition, then, otherwise));
  if (is_new)
    entry->second = add(
        {sure(then) & sure(otherwise), possible(then) | possible(otherwise), condition, then,
         otherwise, std::min(node(then).paths + node(otherwise).paths, budget::mask_paths + 1)});
  return entry->second;
}

Mask Masks::condition() {
  if (++conditions_ == tests_.size())
    tests_.push_back(add({0, all_, conditions_, Mask::all, Mask::none, 2}));
  return tests_[conditions_];
}

Mask Masks::condition(std::uint64_t key) {
  const auto [entry, is_new] = keyed_.try_emplace({key, 0});
  if (is_new) entry->second = condition();
  return entry->second;
}

std::uint32_t Masks::newest_of(Choice masks) const {
  return std::max(
      {node(masks.test).condition, node(masks.then).condition, node(masks.otherwise).condition});
}

Masks::Choice Masks::given(std::uint32_t condition, Mask Node::* side, Choice masks) const {
  const auto part = [&](Mask mask) {
    return node(mask).condition == condition ? node(mask).*side : mask;
  };
  return {part(masks.test), part(masks.then), part(masks.otherwise)};
}

void Masks::descend() {
  budget_->spend(1);
  if (++depth_ > budget::mask_depth) throw Abandoned{Uncertainty::budget};
}

Mask Masks::work_out(Choice choice) {
  const auto [test, then, otherwise] = choice;
  const std::uint32_t top = newest_of(choice);
  if (top == 0) return of((sure(test) & sure(then)) | (~sure(test) & sure(otherwise)));

  const Choice set = given(top, &Node::then, choice);
  const Choice clear = given(top, &Node::otherwise, choice);
  std::optional<Mask> if_set = at_a_glance(set);
  std::optional<Mask> if_clear = at_a_glance(clear);
  // Most choices are by a new condition, and quicker to make than to remember.
  if (if_set && if_clear) return branch(top, *if_set, *if_clear);

  const std::uint64_t key = key_of(static_cast<std::uint32_t>(test), then, otherwise);
  if (const auto found = choices_.find(key); found != choices_.end()) return found->second;
  descend();
  if (!if_set) if_set = work_out(set);
  if (!if_clear) if_clear = work_out(clear);
  --depth_;
  return choices_[key] = branch(top, *if_set, *if_clear);
}

bool Masks::agree(Mask left, Mask right, Mask ignored) {
  if (left == ignored) left = Mask::none;
  if (right == ignored) right = Mask::none;
  if (left == right || ignored == Mask::none) return left == right;
  const LaneBits may_differ = (possible(left) & ~sure(right)) | (possible(right) & ~sure(left));
  if ((may_differ & ~sure(ignored)) == 0) return true;
  const LaneBits sometimes = (possible(left) ^ possible(right)) | (sure(left) ^ sure(right));
  const LaneBits always = (sure(left) & ~possible(right)) | (sure(right) & ~possible(left));
  if (((sometimes & ~possible(ignored)) | (always & ~sure(ignored))) != 0) return false;

  // The first difference ends the search, so only agreements are met again.
  const std::uint64_t key = key_of(static_cast<std::uint32_t>(ignored), left, right);
  if (agreements_.contains(key)) return true;
  descend();
  const Choice masks{ignored, left, right};
  const auto agree_given = [&, top = newest_of(masks)](Mask Node::* side) {
    const Choice part = given(top, side, masks);
    return agree(part.then, part.otherwise, part.test);
  };
  const bool holds = agree_given(&Node::then) && agree_given(&Node::otherwise);
  --depth_;
  if (holds) agreements_.insert(key);
  return holds;
}

Mask Masks::simplified(Mask mask) {
  if (!is_large(mask)) return mask;
  const Mask most = of(possible(mask));
  const Mask least = of(sure(mask));
  return choose(condition(), most, least);
}

}  // namespace gfxocc::machine
