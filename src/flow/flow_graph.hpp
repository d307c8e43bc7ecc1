#pragma once

#include <optional>
#include <vector>

#include "flow/loops.hpp"

namespace gfxocc::machine {

struct Edge {
  enum class Kind : std::uint8_t {
    plain,
    no_lanes,  ///< A branch that is taken when EXEC is 0.
    masked,    ///< No branch: the way of the lanes that EXEC shuts out. SGPRs do not take it.
  };
  BlockIndex to = 0;
  Kind kind = Kind::plain;

  /// Whether the wave can take it: a masked edge is the way of only its idle lanes.
  [[nodiscard]] bool is_real() const { return kind != Kind::masked; }
};

struct Block {
  std::size_t first = 0;  ///< Its instructions are those from `first` up to `end`.
  std::size_t end = 0;
  llvm::SmallVector<Edge, 2> successors;  ///< At most two; the one that falls through is first.
  BlockList predecessors;
  int loop_depth = 0;  ///< From the loop tree.
  bool is_reachable = false;
  BlockIndex postorder_place = 0;  ///< If it can be reached.
};

struct FlowGraph {
  std::vector<Block> blocks;  ///< In layout order.
  BlockList entries;          ///< The first block, then those that only an unknown jump can reach.
  std::vector<BlockIndex> postorder;
  LoopTree loop_tree;

  [[nodiscard]] BlockIndex block_of(std::size_t instruction) const;
};

struct DecodedFunction;

/// The function must have an instruction.
FlowGraph build_flow_graph(const DecodedFunction& function);

}  // namespace gfxocc::machine
