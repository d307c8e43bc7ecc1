#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gfxocc/pressure.hpp"
#include "support/bytes.hpp"

namespace gfxocc::machine {

/// A `Location` that is small enough to keep for every instruction.
struct Position {
  std::uint32_t file = 0;
  std::uint32_t line = 0;  ///< 0 if there is none.

  explicit operator bool() const { return line != 0; }
  auto operator<=>(const Position&) const = default;
};

/// One link of a chain of inlined functions.
struct Scope {
  std::string function;  ///< Mangled, since few callers show it.
  Position position;
};

struct SourcePath {
  std::string name;    ///< As the compiler was given it.
  std::string folder;  ///< Where the compiler ran.
  std::string
      checksum{};  ///< Of what the compiler read, in hexadecimal; empty if none is recorded.
};

/// The source files that one input refers to. A file is quoted only if it has the recorded
/// checksum or, where none is recorded, a source file's extension.
class SourceFiles {
 public:
  explicit SourceFiles(std::vector<std::string> source_dirs = {})
      : source_dirs_(std::move(source_dirs)) {}

  /// The file's number, for a `Position`.
  std::uint32_t add(const SourcePath& source);

  /// Adding these, in order, to another instance gives them the same numbers.
  [[nodiscard]] std::vector<SourcePath> paths() const;

  [[nodiscard]] Location location_of(Position position) const;
  /// The way back, for a location that has a line.
  [[nodiscard]] Position position_of(const Location& location) const;

  /// Without its indentation; empty if the file cannot be found.
  std::string text_of(Position position);
  /// With its indentation; absent if the file cannot be found, or ends before.
  std::optional<std::string_view> line_at(Position position);
  /// Whether its file was found, but only with other contents than the build saw.
  bool has_changed(Position position);
  /// Whether its file belongs to the compiler, the runtime or an installed library. Debug
  /// information does not say, so this goes by the path and by `#pragma system_header`.
  bool is_system_header(Position position);

 private:
  struct File {
    SourcePath source;
    std::shared_ptr<const SourceFile> names;
    std::optional<Bytes> contents;  ///< Absent until it has been looked for.
    std::vector<std::string_view> lines;
    bool has_changed = false;
    std::optional<bool> is_system_header;
  };

  const File& loaded(std::uint32_t number);

  std::vector<std::string> source_dirs_;
  std::vector<File> files_;
  /// By path and checksum, since two units may have been built from two versions of a header.
  std::map<std::pair<std::string, std::string>, std::uint32_t> numbers_;
  std::map<const SourceFile*, std::uint32_t> numbers_by_names_;
};

}  // namespace gfxocc::machine
