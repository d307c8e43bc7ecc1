// The source that goes into a page. People share pages, so it is only that of the listed functions,
// and nothing of the host code around them.
#pragma once

#include <set>
#include <span>

#include "analysis/cross_reference/cross_reference.hpp"
#include "debug/source_files.hpp"

namespace gfxocc::machine {

/// Fills in `source` and `changed_files`: the `lines`, and what lies between two lines of one of
/// the `bodies`. Each of those has lines that are known to be in one function.
void add_excerpts(SourceFiles& files, std::set<Position> lines,
                  std::span<const std::set<Position>> bodies, CrossReference& result);

}  // namespace gfxocc::machine
