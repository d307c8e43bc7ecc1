// What the values that are live at one instruction are for.
#pragma once

#include <optional>
#include <vector>

#include "analysis/pressure/function_liveness.hpp"
#include "analysis/spills/moves.hpp"
#include "flow/body.hpp"

namespace gfxocc::machine {

/// What is known of a value in a register or a spill slot.
struct LiveValue {
  std::optional<std::size_t> writer;  ///< Absent if it is set before the first instruction.
  std::optional<std::size_t> origin;  ///< The writer, or what it is a copy of.
  bool is_address = false;
  bool is_read_in_loop = false;  ///< In the innermost loop around the instruction.
};

class Roles {
 public:
  Roles(const FunctionLiveness& analysed, const SpillMoves& moves,
        const std::vector<LoopBody>& bodies, std::size_t instruction);

  RegisterRole role_of(const LiveValue& value);

  /// Whether the instruction is a step in the update of a value that a loop carries from trip to
  /// trip: its result comes back to it, in whatever registers and spill slots.
  bool is_update(std::size_t instruction);

 private:
  const FunctionLiveness& analysed_;
  const SpillMoves& moves_;
  const std::vector<LoopBody>& bodies_;
  std::optional<LoopIndex> loop_;
  std::vector<bool> is_searched_;  ///< By loop.
  std::vector<bool> is_update_;    ///< By instruction, in the loops that have been searched.
};

}  // namespace gfxocc::machine
