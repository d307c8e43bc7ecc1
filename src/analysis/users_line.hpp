// Advice stands where the user can act on it.
#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// The nearest line outside system headers from which the instruction at `address` is reached,
/// through inlined functions and then through calls. `location` is the instruction's own line.
Location users_line(KernelCode& code, const Location& location, std::uint64_t address);

/// The same, but an instruction of a library's kernel keeps its own line, and an access in a helper
/// such as `float4 load(const float* p)` stands at the call that gives it its address.
Location line_of_instruction(KernelCode& code, FunctionIndex function, std::size_t instruction);

/// The line with the kernel's name. Line tables alone give that of its opening brace, so the name
/// is looked for in the source.
Location declaration_of(KernelCode& code);

}  // namespace gfxocc::machine
