#pragma once

#include <stdexcept>

namespace gfxocc {

/// The caller asked for something that makes no sense, such as an unknown target. A bad input
/// file is not thrown: it becomes an entry of `Report::errors`.
class UsageError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

}  // namespace gfxocc
