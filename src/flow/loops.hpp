#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>
#include <vector>

namespace gfxocc::machine {

using BlockIndex = std::uint32_t;
using BlockList = llvm::SmallVector<BlockIndex, 2>;
using LoopIndex = std::uint32_t;

struct Loop {
  BlockIndex header = 0;
  std::optional<LoopIndex> parent;
  int depth = 1;
  BlockList blocks;   ///< Its own, in layout order: with the header, and without inner loops.
  BlockList latches;  ///< Those that branch back to the header, from an inner loop or not.
  /// It can be entered elsewhere too. Then its header is only the entry that a search met first,
  /// and another choice would nest its inner loops otherwise.
  bool is_irreducible = false;
};

struct LoopTree {
  std::vector<Loop> loops;                          ///< In the layout order of their headers.
  std::vector<std::optional<LoopIndex>> innermost;  ///< By block.

  [[nodiscard]] std::optional<LoopIndex> headed_by(BlockIndex block) const {
    return innermost[block] && loops[*innermost[block]].header == block ? innermost[block]
                                                                        : std::nullopt;
  }
  /// The header of a loop, or without one the function's first block.
  [[nodiscard]] BlockIndex start_of(std::optional<LoopIndex> loop) const {
    return loop ? loops[*loop].header : 0;
  }
};

struct LoopSearch {
  std::vector<BlockIndex> postorder;  ///< Of the blocks that can be reached.
  LoopTree tree;
};

/// Takes each block's successors, and near-linear time on any graph.
LoopSearch find_loops(const std::vector<BlockList>& successors, const BlockList& entries);

}  // namespace gfxocc::machine
