// A folder or an archive may hold anything, so what is not GPU code is passed over. But a file
// that is plainly meant to hold some and does not would take its kernels out of the report unseen.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/bytes.hpp"
#include "support/input_error.hpp"

namespace gfxocc {

/// The walk turns this one into an entry of `Report::skipped`.
class Skipped : public InputError {
 public:
  using InputError::InputError;
};

/// Such as `k.hsaco`.
bool is_named_as_gpu_code(std::string_view path);
/// That, or a shared library: no later step of the build turns its bitcode into code.
bool is_named_as_finished_code(std::string_view path);
/// An object that is a build's output, and not one of its temporary files.
bool is_named_as_object(std::string_view path);
/// Any of those, or a static library, an archive or a package.
bool is_named_as_binary(std::string_view path);

/// For a file in no known format: what is wrong with it, if it is meant to hold GPU code.
std::optional<std::string> why_not_code(std::string_view path, const Bytes& start);

}  // namespace gfxocc
