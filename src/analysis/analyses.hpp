#pragma once

#include <span>

#include "advise/code_facts.hpp"
#include "gfxocc/scan.hpp"
#include "read/part.hpp"
#include "support/progress.hpp"

namespace gfxocc::machine {

class KernelCode;

/// Reads the code of the analysed kernels of one code object. Each gets what its code adds to its
/// counts, and the results and the advice that the options ask for; or else a note that says why
/// not. Throws InputError if the code is damaged.
void analyse_code(const Code& code, std::span<Kernel> kernels, const ScanOptions& options,
                  Advance advance = nullptr);

/// The same for one kernel, which is that of `code`.
void analyse_kernel(KernelCode& code, const ScanOptions& options, Kernel& kernel);

/// Lets `ask` put questions to the `Kernel::code` of each kernel, after its scan has ended.
void consult_code(std::span<Kernel> kernels,
                  const std::function<void(Kernel&, advising::CodeFacts&)>& ask);

}  // namespace gfxocc::machine
