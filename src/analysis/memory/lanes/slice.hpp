// A backward program slice. Most of a kernel computes data, which no address depends on:
//
//     v1 = v0 << 2       in the slice of the store, for its address
//     v2 = fma(v3, v4)   not in it: this is only what is stored
//     ds_write v1, v2
//
// The slice holds what the instructions of interest take their addresses and their lanes from. What
// is left out counts as unknown, so a slice that is too small could lose an answer, but not make
// one wrong.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>
#include <vector>

#include "flow/function.hpp"

namespace gfxocc::machine {

class Slice {
 public:
  /// The slice of no instruction, from which those of some are made. Absent if the code does not
  /// show what it reads, or where it goes.
  static std::optional<Slice> of_nothing(const DecodedFunction& function);

  /// This slice, and that of these instructions.
  [[nodiscard]] Slice with(llvm::ArrayRef<std::size_t> instructions) const;

  [[nodiscard]] bool has(std::size_t instruction) const { return roles_[instruction] != idle; }
  /// That is SCC, or the SGPRs that a vector instruction writes.
  [[nodiscard]] bool needs_carry_of(std::size_t instruction) const {
    return roles_[instruction] == writes_needed_carry;
  }
  [[nodiscard]] const RegisterSet& needed_at(BlockIndex block) const { return needed_[block]; }
  [[nodiscard]] bool leads_to_interest(BlockIndex block) const { return leads_[block]; }

 private:
  enum Role : std::uint8_t {
    idle,
    runs,       ///< For what it does to EXEC, the flow or spill slots.
    is_needed,  ///< For its address or its results.
    writes_needed_carry,
  };

  explicit Slice(const DecodedFunction& function);
  /// Returns whether anything was added.
  bool go_back_through(BlockIndex index);

  const DecodedFunction* function_;
  std::vector<Role> roles_;          ///< By instruction.
  std::vector<RegisterSet> needed_;  ///< By block, at its start.
  std::vector<bool> needs_scc_;
  std::vector<bool> leads_;
};

}  // namespace gfxocc::machine
