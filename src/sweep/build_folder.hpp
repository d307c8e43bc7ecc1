#pragma once

#include <optional>
#include <string>

#include "support/worker.hpp"
#include "sweep/command_line.hpp"

namespace gfxocc {

/// The temporary folder of one build. It belongs to a worker process, which runs the command, and
/// removes all that is left of it when this is destroyed or the program dies, even by `kill -9`.
class BuildFolder {
 public:
  BuildFolder();

  [[nodiscard]] std::string outputs() const { return path_ + "/outputs"; }
  [[nodiscard]] std::string output() const { return outputs() + "/out"; }
  [[nodiscard]] std::string log() const { return path_ + "/log"; }
  /// The file that holds what `run` was given for the command to read.
  [[nodiscard]] std::string input() const { return path_ + "/input"; }

  /// Makes the folder anew and runs the command. Throws InputError with its first error.
  void run(const Invocation& invocation, std::string_view input, const WorkerOptions& options);

  /// `text` with `name` for the output's path, so that a message is the same in every run.
  [[nodiscard]] std::string without_paths(std::string text, std::string_view name) const;

 private:
  std::string path_;
  std::optional<Worker> worker_;
};

extern const WorkerTask build_task;

}  // namespace gfxocc
