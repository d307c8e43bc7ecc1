#pragma once

#include <functional>
#include <vector>

#include "read/part.hpp"
#include "support/progress.hpp"

namespace gfxocc {

/// Works on a part's kernels while its code is still in memory. It may drop some, runs on several
/// threads at once, and may throw InputError.
using Refine = std::function<void(const Place&, Contents&, Advance)>;

/// Opens every input down to its kernels, in parallel, and returns them in input order.
Report walk(const std::vector<Input>& inputs, const ReadOptions& options, int jobs,
            const Refine& refine, const Progress& progress);

}  // namespace gfxocc
