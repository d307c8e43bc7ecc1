#pragma once

#include "read/part.hpp"
#include "support/worker.hpp"

namespace gfxocc {

extern const WorkerTask mir_task;

/// Reads a kernel for each function of a MIR file, and leaves their pressure in `contents.code`.
void open_mir(const Part& part, const PressureOptions& options, Contents& contents);

}  // namespace gfxocc
