#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "analysis/pressure/lane_ways.hpp"
#include "flow/flow_graph.hpp"
#include "isa/operation.hpp"

namespace gfxocc::machine {

/// By instruction.
using Operations = std::span<const Operation* const>;

/// The registers around one instruction.
struct LiveSets {
  std::size_t instruction;
  const RegisterSet& before;
  const RegisterSet& after;  ///< With all that it writes: a result needs a register even if unread.
  Registers count_before;
  Registers count_after;

  /// For each file, the fuller side: a result may take the place of a source that dies.
  [[nodiscard]] Registers count() const {
    return {.vgprs = std::max(count_before.vgprs, count_after.vgprs),
            .agprs = std::max(count_before.agprs, count_after.agprs),
            .sgprs = std::max(count_before.sgprs, count_after.sgprs)};
  }
  [[nodiscard]] RegisterSet occupied() const;

  /// All registers of the files in which `after` is the fuller side.
  [[nodiscard]] RegisterSet fuller_after() const;
};

/// A register is live where it may have been written and may yet be read.
class Liveness {
 public:
  Liveness(Operations operations, const DecodedFunction& function, const RegisterSet& set_at_entry);

  /// Visits a block's instructions from the last to the first.
  void walk(BlockIndex index, llvm::function_ref<void(const LiveSets&)> visit) const;

  /// What may be read from the start of a block on, whether or not it was written.
  [[nodiscard]] RegisterSet live_at(BlockIndex index) const;

  /// By the instructions that can be reached.
  [[nodiscard]] RegisterSet all_written() const;

  /// Whether `budget::else_arm_steps` ran out, so that too much may count as live.
  [[nodiscard]] bool is_over_budget() const { return is_over_budget_; }

 private:
  void solve_written(const RegisterSet& set_at_entry);
  void find_reused();
  void solve_live();
  [[nodiscard]] RegisterSet live_on(BlockIndex from, std::size_t side) const;
  [[nodiscard]] RegisterSet live_after(BlockIndex index) const;
  [[nodiscard]] RegisterSet live_before(const Block& block, RegisterSet live) const;

  Operations operations_;
  const FlowGraph& graph_;
  LaneWays ways_;
  std::vector<RegisterSet> written_by_;  ///< By block, as is the next.
  std::vector<RegisterSet> written_in_;
  std::vector<std::array<RegisterSet, 2>>
      live_in_;  ///< By block, and by the way out where that matters.
  /// By block that some lanes leave by one way only: the VGPRs that the paths to it write.
  std::map<BlockIndex, RegisterSet> reused_;
  bool is_over_budget_ = false;
};

/// For each vector register of `wanted`, the instruction that last wrote it before `end`; absent if
/// none did. Among several, the one in the deepest loop wins, and then the nearest. The list ends
/// at `wanted.vector_end()`.
std::vector<std::optional<std::size_t>> find_writers(Operations operations, const FlowGraph& graph,
                                                     BlockIndex block, std::size_t end,
                                                     const RegisterSet& wanted);

}  // namespace gfxocc::machine
