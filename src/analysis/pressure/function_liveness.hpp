// The liveness of a kernel and of the functions that it calls.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "analysis/kernel_code.hpp"
#include "analysis/pressure/liveness.hpp"

namespace gfxocc::machine {

struct FunctionLiveness {
  const DecodedFunction& function;
  FunctionIndex index = the_kernel;
  std::vector<const Operation*> operations;  ///< By instruction: its own, or one of `adjusted`.
  std::optional<Liveness> liveness;
  std::deque<Operation> adjusted;  ///< Operations that depend on where they stand, such as calls.
  std::map<std::size_t, const FunctionLiveness*> callees;  ///< By the instruction that calls.
  std::vector<Registers> live;                             ///< By instruction.

  // All of these include what it calls.
  std::set<NoteCode> approximations;  ///< Why a count may be off.
  RegisterSet written;
  RegisterSet fullest;  ///< The vector registers at their peak, and the scalar ones at theirs.
  std::size_t peak_at = 0;

  RegisterSet named;  ///< By its own instructions.

  /// The registers that are counted at an instruction because it writes them.
  [[nodiscard]] RegisterSet results_at(std::size_t instruction) const;

  [[nodiscard]] const FunctionLiveness* callee_at_peak() const {
    const auto call = callees.find(peak_at);
    return call == callees.end() ? nullptr : call->second;
  }
};

const FunctionLiveness& liveness_of(KernelCode& code, FunctionIndex index = the_kernel);

}  // namespace gfxocc::machine
