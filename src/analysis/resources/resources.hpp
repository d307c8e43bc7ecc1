// What a kernel's code shows of its resources, and its metadata leaves out. Every command looks for
// these, so that a saved scan tells the gate all that the build would have.
#pragma once

#include "analysis/kernel_code.hpp"

namespace gfxocc::machine {

/// Finds LDS that is given at launch, the spills of callees, and registers that the descriptor does
/// not allocate. `kernel` is that of `code`. See `ScanOptions::search_all_code` for
/// `trusts_nothing`.
void complete_resources(KernelCode& code, bool trusts_nothing, Kernel& kernel);

/// As far as that is possible for a target whose code cannot be decoded.
void complete_resources_from_words(const FunctionSymbol& symbol, Kernel& kernel);

/// All that the kernel and its callees read or write.
RegisterSet named_registers(KernelCode& code);

}  // namespace gfxocc::machine
