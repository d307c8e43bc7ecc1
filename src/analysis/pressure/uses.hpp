#pragma once

#include "analysis/pressure/roles.hpp"

namespace gfxocc::machine {

/// Says that `budget::copies` was reached.
void note_long_chain_of_copies(KernelCode& code);

/// The register that a plain copy puts into `written`.
std::optional<int> source_of_copy(const Operation& operation, int written);

/// What reads the value that a register holds at a function's peak.
struct Uses {
  std::optional<std::size_t> last;
  int shared_loops = 0;  ///< How many of the loops around the peak are around that instruction.
  bool is_address = false;
  bool is_read_in_loop = false;  ///< In the innermost loop around the peak.
};

/// By vector register, up to `held.vector_end()`. `results` are those of `held` that the peak's own
/// instruction writes. A value is followed through copies, and an accumulator through its updates.
std::vector<Uses> find_uses(KernelCode& code, const FunctionLiveness& analysed, Roles& roles,
                            const RegisterSet& held, const RegisterSet& results);

}  // namespace gfxocc::machine
