// Advice stands where the user can act on it.
#pragma once

#include "analysis/kernel_code.hpp"
#include "gfxocc/memory.hpp"

namespace gfxocc::machine {

/// The nearest line outside system headers from which the instruction at `address` is reached,
/// through inlined functions and then through calls. `location` is the instruction's own line.
/// An access in a helper such as `float4 load(const float* p)` stands at the helper's call.
Location users_line(KernelCode& code, const Location& location, std::uint64_t address);

/// For a report of all accesses. Those of a library's kernel keep their own lines. Advice moves
/// only the few that it names, since that takes long.
Memory at_users_lines(KernelCode& code, Memory memory);

/// The line with the kernel's name. Line tables alone give that of its opening brace, so the name
/// is looked for in the source.
Location declaration_of(KernelCode& code);

}  // namespace gfxocc::machine
