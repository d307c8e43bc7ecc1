// What a reviewer is shown of a comparison, and where it points.
#pragma once

#include <span>
#include <vector>

#include "gfxocc/check.hpp"
#include "gfxocc/spills.hpp"

namespace gfxocc {

/// What came, went, was renamed or was ignored. These pass the gate, so it must at least name them.
std::vector<Change> changes_to_name(const CheckResult& result);

std::vector<Finding> regression_findings(std::span<const Change> changes);

/// All findings in their order, or if there are more than `most`, those of the gravest rules.
std::vector<const Finding*> gravest(std::span<const Finding> findings, std::size_t most);

/// Its own line if it has one, that of the deepest spill for a finding on spills, or else the
/// kernel's.
Location source_of(const Finding& finding);

}  // namespace gfxocc
