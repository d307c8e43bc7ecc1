#pragma once

#include <map>
#include <string>
#include <string_view>

#include "read/listings/expression.hpp"

namespace gfxocc {

/// An expression, with its value if that was known where it stood.
struct Formula {
  std::string text;
  MaybeInteger value{};
};

/// A listing's `.set` symbols. As in an assembler, an expression takes the values that its symbols
/// have where it stands, and waits for the end of the file only if some are not set yet.
class Symbols {
 public:
  void set_target(const Target* target) { target_ = target; }

  /// Evaluates as far as the symbols set so far allow.
  [[nodiscard]] Formula formula(std::string_view text) const;
  void set(std::string_view name, Formula formula);
  /// For a symbol that a macro or a loop sets, whose value only an assembler knows.
  void make_unknowable(std::string_view name);
  [[nodiscard]] const Formula* find(std::string_view name) const;

  /// The value, once all of the file has been read.
  [[nodiscard]] MaybeInteger resolve(const Formula& formula, int depth = 0) const;
  [[nodiscard]] MaybeInteger resolve(std::string_view name, int depth = 0) const;

 private:
  struct Symbol {
    Formula formula;
    bool is_unknowable = false;
    bool is_resolved = false;
  };

  const Target* target_ = nullptr;
  mutable std::map<std::string, Symbol, std::less<>> symbols_;  ///< Remembers what it resolved.
};

}  // namespace gfxocc
