// What the rules of advice need to know beyond a kernel's own code. It goes to
// `Kernel::assessment`.
#pragma once

#include <span>
#include <string>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// Tells each kernel of one code object what it has in common with the other instantiations of its
/// template. That comes before any selection, so that -k does not change a line to paste.
void count_instantiations(std::span<Kernel> kernels);

/// Adds the launches that a profile has given since.
void widen_launches(std::span<Kernel> kernels);

/// Throws UsageError for a name that is no code of advice.
void ignore_advice(std::span<const std::string> codes, Kernel& kernel);

}  // namespace gfxocc
