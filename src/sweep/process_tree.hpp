#pragma once

#include <optional>
#include <span>
#include <string>

namespace gfxocc {

/// A command with all the processes that it starts. The destructor ends every one of them. Only
/// for a process that has no other children.
class ProcessTree {
 public:
  /// Unless `only_folder` is empty, they can write nowhere else. Throws InputError.
  ProcessTree(std::span<const std::string> command, int output, const std::string& only_folder);
  ProcessTree(const ProcessTree&) = delete;
  ProcessTree& operator=(const ProcessTree&) = delete;
  ~ProcessTree();

  /// The command's exit status, or -1 if it was killed; absent while it runs.
  std::optional<int> status();

 private:
  /// Whether any child is left.
  bool reap();

  int root_;
  std::optional<int> status_;
};

}  // namespace gfxocc
