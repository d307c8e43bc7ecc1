// The errors with which a build stops when a kernel needs more LDS or stack than the hardware has:
//
//   error: k.hip:2:0: stack frame size (160016) exceeds limit (131056) in function '_Z1kPf'
//   k.hip:2:48: error: local memory (68000) exceeds limit (65536) in 'k(float*)'
//
// There is no binary then, so that line is often all that the user has.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "read/objects/target_id.hpp"
#include "read/part.hpp"

namespace gfxocc {

struct LimitError {
  enum class Resource { lds, scratch, dynamic_lds, threads };  ///< The last two are Triton's.
  Resource resource;
  std::string name;     ///< Mangled or not; empty if the error has none.
  ByteCount bytes = 0;  ///< Or threads.
  std::optional<ByteCount> limit;
  std::string target;  ///< From the line with which clang ends a failed compilation, if it follows.
};

/// A quick test that is true of every text with such an error.
bool mentions_limit(std::string_view text);

std::vector<LimitError> limit_errors_in(std::string_view text);

/// Adds a kernel for each error, unless the log's remarks have given it already. `target` is what
/// the user or the rest of the log says.
void add_kernels_over_limits(std::span<const LimitError> errors, const TargetId& target,
                             const Place& place, Contents& contents);

}  // namespace gfxocc
