// Sets of lanes that depend on unknown conditions. A bounds check leaves EXEC unknown, yet what is
// written under it is known under it, and the end of the `if` brings back the very mask from
// before:
//
//     if (i < n) { ... }       EXEC is c, and afterwards c | (all & ~c), which is `all` again
//
// So a mask is a reduced, ordered decision diagram (a BDD with many terminals): its inner nodes
// test a condition, which may differ from lane to lane, and its leaves are plain sets of lanes.
// Nodes are hash-consed, so equal masks are the same node.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/memory/lanes/budget.hpp"

namespace gfxocc::machine {

using LaneBits = std::uint64_t;

enum class Mask : std::uint32_t { none, all };

class Masks {
 public:
  explicit Masks(int wave_size);

  /// Begins another wave. Its conditions are numbered anew, so it mostly finds its masks made.
  void restart(StepBudget& budget);

  Mask of(LaneBits lanes) {
    lanes &= all_;
    if (lanes == 0 || lanes == all_) return lanes == 0 ? Mask::none : Mask::all;
    return find_or_add({lanes, lanes});
  }
  /// A condition of which nothing is known.
  Mask condition();
  /// The same one whenever the key is the same.
  Mask condition(std::uint64_t key);

  Mask choose(Mask test, Mask then, Mask otherwise) {
    if (then == test) then = Mask::all;
    if (otherwise == test) otherwise = Mask::none;
    if (test == Mask::all || then == otherwise) return then;
    if (test == Mask::none) return otherwise;
    if (then == Mask::all && otherwise == Mask::none) return test;
    return answer<&Masks::work_out_choice>({test, then, otherwise});
  }
  Mask intersect(Mask left, Mask right) { return choose(left, right, Mask::none); }
  Mask unite(Mask left, Mask right) { return choose(left, Mask::all, right); }
  Mask without(Mask left, Mask right) { return choose(right, Mask::none, left); }
  Mask inverse(Mask mask) { return without(Mask::all, mask); }
  Mask symmetric_difference(Mask left, Mask right) {
    if (left == right) return Mask::none;
    if (left == Mask::none || right == Mask::none) return std::max(left, right);
    return answer<&Masks::work_out_difference>({left, right, Mask::none, Question::difference});
  }

  /// Whether both have the same lanes, apart from those in `ignored`. It makes no new mask.
  bool agree(Mask left, Mask right, Mask ignored) {
    if (left == ignored) left = Mask::none;
    if (right == ignored) right = Mask::none;
    if (left == right || ignored == Mask::none) return left == right;
    return answer<&Masks::work_out_agreement>({left, right, ignored, Question::agreement}) ==
           Mask::all;
  }
  bool is_within(Mask inner, Mask outer) {
    return inner == outer || outer == Mask::all || agree(inner, Mask::none, outer);
  }

  [[nodiscard]] LaneBits sure(Mask mask) const { return node(mask).sure; }
  [[nodiscard]] LaneBits possible(Mask mask) const { return node(mask).possible; }
  [[nodiscard]] bool is_known(Mask mask) const { return node(mask).condition == 0; }
  /// The mask that is just the newest of the conditions that this one tests.
  [[nodiscard]] Mask newest_condition(Mask mask) const { return tests_[node(mask).condition]; }
  /// Whether it has grown too intricate to be worth keeping.
  [[nodiscard]] bool is_large(Mask mask) const { return node(mask).paths > budget::mask_paths; }
  /// The mask, or if it is large one that knows only its sure and its possible lanes.
  Mask simplified(Mask mask);

 private:
  struct Node {
    LaneBits sure = 0;
    LaneBits possible = 0;
    std::uint32_t condition : 24 = 0;  ///< 0 in a leaf. The newest is tested first.
    std::uint32_t paths : 8 = 1;
    Mask then = Mask::none;
    Mask otherwise = Mask::none;
    Mask next = Mask::none;  ///< In its bucket.
  };

  /// An operation and its operands.
  struct Question {
    enum Kind : std::uint32_t { choice, difference, agreement };

    Mask first = Mask::none;
    Mask second = Mask::none;
    Mask third = Mask::none;
    Kind kind = choice;

    bool operator==(const Question&) const = default;
  };

  struct Answer {
    Question question;
    Mask result = Mask::none;
  };

  [[nodiscard]] std::size_t slot_of(std::uint64_t key) const {
    return key * 0x9e37'79b9'7f4a'7c15 >> slot_shift_;
  }
  [[nodiscard]] std::size_t slot_of(Mask first, Mask second, Mask third) const {
    return slot_of(std::uint64_t(first) << 40 ^ std::uint64_t(second) << 20 ^ std::uint64_t(third));
  }

  /// The code asks the same again and again, and so does each further wave.
  template <Mask (Masks::*WorkOut)(Question)>
  Mask answer(Question question) {
    const auto slot = [&] { return slot_of(question.first, question.second, question.third); };
    if (const Answer& known = answers_[slot()]; known.question == question) return known.result;
    const Mask result = (this->*WorkOut)(question);
    answers_[slot()] = {question, result};  // The table may have grown meanwhile.
    return result;
  }

  Mask work_out_choice(Question masks);
  Mask work_out_difference(Question masks);
  Mask work_out_agreement(Question masks);
  /// Calls `visit(condition, set, clear)` with the newest condition that the masks test, and with
  /// what they are where it goes either way.
  template <class Visit>
  Mask split(Question masks, Visit visit);

  [[nodiscard]] const Node& node(Mask mask) const { return nodes_[static_cast<std::size_t>(mask)]; }
  Mask& bucket_of(const Node& each);
  Mask find_or_add(const Node& wanted);
  Mask branch(std::uint32_t condition, Mask then, Mask otherwise);
  void resize_tables(std::size_t slots);

  StepBudget* budget_ = nullptr;
  LaneBits all_;
  std::uint32_t conditions_ = 0;
  int depth_ = 0;
  std::vector<Node> nodes_;
  std::vector<Mask> tests_;  ///< By condition, the mask that is just that.
  // LLVM's map keeps some numbers for itself, but no pair that ends in 0.
  llvm::DenseMap<std::pair<std::uint64_t, unsigned>, Mask> keyed_;
  // Two hash tables of one size, which grows with the nodes.
  int slot_shift_ = 0;
  std::vector<Mask> buckets_;    ///< Of all nodes but `none` and `all`.
  std::vector<Answer> answers_;  ///< A new one replaces the one in its slot.
};

}  // namespace gfxocc::machine
