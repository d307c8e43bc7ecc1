#pragma once

#include "cli/options.hpp"

namespace gfxocc::cli {

/// Throws UsageError if `-o` or `--update-baseline` would replace something that the command reads.
/// What shows only while it runs is left to `Options::before_replacing`, which this sets.
void protect_inputs(Options& options);

}  // namespace gfxocc::cli
