#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// An input, or a part of one, that could not be read.
struct Error {
  Text file;
  Text member;
  std::string message;
};

/// All that a scan found, in input order.
struct Report {
  std::vector<Kernel> kernels;
  /// Device functions; absent unless some input was assembly or IR.
  std::optional<std::vector<Function>> functions;
  std::vector<Error> errors;
  /// What the user should know although nothing failed.
  std::vector<std::string> warnings;
};

}  // namespace gfxocc
