#pragma once

#include <span>

#include "gfxocc/kernel.hpp"
#include "gfxocc/pressure.hpp"
#include "support/bytes.hpp"

namespace gfxocc::pressure {

/// Sets `pressure` on the analysed kernels of one code object, or adds a note that says why not.
/// `elf` is empty for an input without code. Throws InputError if it is damaged.
void measure_machine_code(const Bytes& elf, std::span<Kernel> kernels,
                          const PressureOptions& options);

}  // namespace gfxocc::pressure
