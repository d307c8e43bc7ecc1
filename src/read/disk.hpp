// The user's paths: files, folders and standard input.
#pragma once

#include <vector>

#include "read/part.hpp"

namespace gfxocc {

/// A file that is still to be loaded, or a folder, which has no `load` and is already listed.
struct Root {
  PendingPart part;
  Contents contents;
};

std::vector<Root> roots_of(const std::vector<Input>& inputs, const ReadOptions& options);

}  // namespace gfxocc
