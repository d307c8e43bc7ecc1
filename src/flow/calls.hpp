// The one walk of a kernel's callees. Every analysis that looks beyond the kernel reads its result.
#pragma once

#include <vector>

#include "flow/program.hpp"

namespace gfxocc::machine {

struct Call {
  std::size_t instruction = 0;
  std::size_t callee = 0;  ///< A place in `CallTree::functions`.
};

struct ReachedFunction {
  const DecodedFunction* function = nullptr;
  std::vector<Call> calls;  ///< In layout order, without those that recurse.

  // Of the chain of calls to it that lies deepest in loops.
  int loop_depth = 0;
  std::size_t caller = 0;
  std::size_t called_at = 0;  ///< An instruction of that caller.
};

/// The functions that a kernel is known to reach.
struct CallTree {
  std::vector<ReachedFunction> functions;  ///< The kernel, and then each after all its callers.
  int unknown_calls = 0;                   ///< By pointer, or to another code object.
  bool recurses = false;
  /// Some code that may run is in none of the functions: behind such a call, behind a jump that
  /// cannot be followed, or in an instruction that cannot be decoded.
  bool hides_code = false;
};

CallTree call_tree_of(Program& program, const DecodedFunction& kernel);

}  // namespace gfxocc::machine
