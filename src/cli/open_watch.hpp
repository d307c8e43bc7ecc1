#pragma once

#include <string>

#include "support/process.hpp"

namespace gfxocc::cli {

/// Counts how often any process opens a file from now on, under any name or link. That is the only
/// way to learn of a header that the user's compiler includes. It takes Linux's inotify; without
/// that the count stays 0.
class OpenWatch {
 public:
  explicit OpenWatch(const std::string& path);

  /// Since the last call.
  [[nodiscard]] int take_count() const;

 private:
  OwnedDescriptor events_;
};

}  // namespace gfxocc::cli
