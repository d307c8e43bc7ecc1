#pragma once

#include "advise/code_facts.hpp"
#include "analysis/kernel_code.hpp"
#include "gfxocc/digest.hpp"

namespace gfxocc::machine {

/// `facts` answers from `code`, whose kernel must have an occupancy.
Digest digest_of(KernelCode& code, advising::CodeFacts& facts);

}  // namespace gfxocc::machine
