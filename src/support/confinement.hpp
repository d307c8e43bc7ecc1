#pragma once

#include <string>

namespace gfxocc {

/// From now on the calling thread, and every process that it starts, can create, change and remove
/// files only below `folder`. This is Linux's Landlock, from 5.13 on; elsewhere it does nothing.
void confine_writes_to(const std::string& folder);

}  // namespace gfxocc
