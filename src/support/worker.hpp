// LLVM's assembler, compiler and MIR parser crash, exit or run on without end on some bad input.
// So they run in a child: the gfxocc program started again, under limits of time and memory.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/scan.hpp"
#include "support/input_error.hpp"

namespace gfxocc {

/// The first argument of a child process.
inline constexpr std::string_view worker_flag = "--worker";

struct WorkerTask {
  std::string_view name;
  std::string_view description;  ///< For messages: "LLVM's assembler".
  /// Runs in the child. `input` is followed by a NUL. Throws InputError to refuse the input.
  std::string (*run)(std::span<const std::string> arguments, std::string_view input);
  int base_seconds = 0;  ///< Of processor time; large inputs get more.
  /// The task runs a program of its own: it has no limits, and ends when `worker_must_stop()`.
  bool supervises = false;
};

/// The task looked at its input and refused it, as opposed to crashing or running out of time.
class WorkerRefusal : public InputError {
 public:
  using InputError::InputError;
};

/// What the task returned. Throws WorkerRefusal or InputError.
std::string run_in_worker(const WorkerTask& task, const std::vector<std::string>& arguments,
                          std::string_view input, const WorkerOptions& options);

/// In the child: whether it was interrupted, or its parent is gone.
bool worker_must_stop();

/// The child's side: `arguments` are those after `worker_flag`.
[[noreturn]] void serve_as_worker(std::span<const std::string> arguments,
                                  std::span<const WorkerTask* const> tasks);

}  // namespace gfxocc
