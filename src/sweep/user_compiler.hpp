#pragma once

#include <string>
#include <vector>

#include "support/worker.hpp"

namespace gfxocc {

inline constexpr std::string_view output_placeholder = "{out}";

/// Runs the user's command, and returns the file that it wrote to `{out}`. Throws InputError with
/// the compiler's first error.
std::string run_user_compiler(const std::vector<std::string>& command,
                              const WorkerOptions& options);

extern const WorkerTask user_compiler_task;

}  // namespace gfxocc
