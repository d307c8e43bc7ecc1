// What is kept of a kernel's source lines.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "gfxocc/location.hpp"

namespace gfxocc {

struct SourceText {
  Location location;
  std::string text;  ///< Empty if the file has changed since the build.
};

/// The lines that a kernel's pressure and spills name, where their file was found.
struct QuotedLines {
  std::vector<SourceText> lines;  ///< By path and line.

  /// Null if the line is not among them.
  [[nodiscard]] const SourceText* find(const Location& location) const;
};

/// What a line was compiled to, by which it is recognised in another build.
struct LineProfile {
  Location location;
  std::array<std::uint16_t, 32> opcodes{};  ///< Instructions, by a hash of their opcode.
};

}  // namespace gfxocc
