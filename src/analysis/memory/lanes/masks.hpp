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
#include <llvm/ADT/DenseSet.h>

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

  Mask of(LaneBits lanes);
  /// A condition of which nothing is known.
  Mask condition();
  /// The same one whenever the key is the same.
  Mask condition(std::uint64_t key);

  Mask choose(Mask test, Mask then, Mask otherwise) {
    const std::optional<Mask> plain = at_a_glance({test, then, otherwise});
    return plain ? *plain : work_out({test, then, otherwise});
  }
  Mask intersect(Mask left, Mask right) { return choose(left, right, Mask::none); }
  Mask unite(Mask left, Mask right) { return choose(left, Mask::all, right); }
  Mask without(Mask left, Mask right) { return choose(right, Mask::none, left); }
  Mask inverse(Mask mask) { return without(Mask::all, mask); }
  Mask symmetric_difference(Mask left, Mask right) { return choose(left, inverse(right), right); }

  /// Whether both have the same lanes, apart from those in `ignored`. It makes no new mask.
  bool agree(Mask left, Mask right, Mask ignored);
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
    std::uint32_t condition = 0;  ///< 0 in a leaf. The newest is tested first.
    Mask then = Mask::none;
    Mask otherwise = Mask::none;
    std::uint32_t paths = 1;
  };

  struct Choice {
    Mask test;
    Mask then;
    Mask otherwise;
  };

  static std::optional<Mask> at_a_glance(Choice choice) {
    auto [test, then, otherwise] = choice;
    if (then == test) then = Mask::all;
    if (otherwise == test) otherwise = Mask::none;
    if (test == Mask::all || then == otherwise) return then;
    if (test == Mask::none) return otherwise;
    return then == Mask::all && otherwise == Mask::none ? std::optional(test) : std::nullopt;
  }

  [[nodiscard]] const Node& node(Mask mask) const { return nodes_[static_cast<std::size_t>(mask)]; }
  Mask add(const Node& fresh);
  [[nodiscard]] std::uint32_t newest_of(Choice masks) const;
  /// The masks where a condition, which is none older than any that they test, goes one way.
  [[nodiscard]] Choice given(std::uint32_t condition, Mask Node::* side, Choice masks) const;
  void descend();
  Mask work_out(Choice choice);
  Mask branch(std::uint32_t condition, Mask then, Mask otherwise);

  StepBudget* budget_ = nullptr;
  LaneBits all_;
  std::uint32_t conditions_ = 0;
  int depth_ = 0;
  std::vector<Node> nodes_;
  std::vector<Mask> tests_;  ///< By condition, the mask that is just that.
  // LLVM's map keeps some numbers for itself, but no pair that ends in 0.
  llvm::DenseMap<std::pair<LaneBits, unsigned>, Mask> leaves_;
  llvm::DenseMap<std::pair<std::uint64_t, unsigned>, Mask> keyed_;
  llvm::DenseMap<std::uint64_t, Mask> branches_;
  llvm::DenseMap<std::uint64_t, Mask> choices_;
  llvm::DenseSet<std::uint64_t> agreements_;
};

}  // namespace gfxocc::machine
