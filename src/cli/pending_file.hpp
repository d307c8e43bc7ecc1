#pragma once

#include <string>
#include <system_error>

#include "support/interrupt.hpp"
#include "support/process.hpp"

namespace gfxocc::cli {

/// A file that takes the place of `path` when it is kept, and otherwise leaves no trace. Its
/// functions throw std::system_error.
class PendingFile {
 public:
  explicit PendingFile(const std::string& path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  void keep();

 private:
  std::string path_;
  std::string temporary_path_;
  OnInterrupt on_interrupt_;
  int descriptor_;
  bool is_nameless_;
};

/// Makes processes take turns at reading and replacing one file, for as long as the result is open.
/// Throws std::system_error.
[[nodiscard]] OwnedDescriptor lock_for_update(const std::string& path);

}  // namespace gfxocc::cli
