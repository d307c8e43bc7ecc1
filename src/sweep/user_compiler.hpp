// Running the user's own compiler, without touching any of the user's files.
#pragma once

#include <string>
#include <vector>

#include "gfxocc/scan.hpp"
#include "support/input_error.hpp"

namespace gfxocc {

/// In a command, the file or folder that it is to write.
inline constexpr std::string_view output_placeholder = "{out}";

/// A function attribute that clang adds without an edit to the source. It replaces the source's.
struct ForcedAttribute {
  std::string kernel;  ///< Mangled.
  std::string name;
  std::string value;
};

struct UserBuild {
  std::vector<std::string> command;  ///< With `{out}`, its own `-o`, or neither.
  std::string directory{};           ///< Empty for ours.
  std::vector<ForcedAttribute> attributes{};
  std::string label{};  ///< The `file` of its kernels. Empty for the source that the command names.
  bool wants_lines = false;  ///< Adds line tables, unless the command has a -g option of its own.
  std::vector<std::string> flags{};  ///< They come last, and so override the command's own.
};

/// The compiler does not take the flag that forces attributes.
class FlagRefused : public InputError {
 public:
  using InputError::InputError;
};

/// The build has kernels, but `-k`, `--exclude` or `-t` chooses none of them.
class NothingSelected : public InputError {
 public:
  using InputError::InputError;
};

/// Runs it and scans what it wrote. Throws InputError with the compiler's first error, and
/// UsageError for a command whose output cannot be redirected. Several threads may call it at once.
/// Nothing says that an attribute took effect: a script or `-O0` may ignore it. A kernel's name
/// comes without the hash that `-fgpu-rdc` adds to a `static` one, here and in the attributes.
Report build_and_scan(const UserBuild& build, const ScanOptions& options);

/// The entries of BUILD/compile_commands.json, or of that file itself, for these sources. A source
/// that is compiled in several ways has several. Throws UsageError.
std::vector<UserBuild> commands_for(const std::string& build,
                                    const std::vector<std::string>& sources);

}  // namespace gfxocc
