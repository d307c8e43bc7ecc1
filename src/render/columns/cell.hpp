#pragma once

#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "gfxocc/text.hpp"
#include "render/data/json_values.hpp"
#include "render/escape.hpp"

namespace gfxocc {

/// A value that may be unknown, which is not zero. A view must outlive the cell.
///
/// Writing one is inline, so that where its type is known only that type's code is left.
class Cell {
 public:
  using Words = llvm::SmallVector<std::string_view, 2>;

  Cell() = default;
  Cell(bool value) : value_(value) {}
  template <std::integral Integer>
  Cell(Integer value) : value_(static_cast<std::int64_t>(value)) {}
  Cell(double value) : value_(value) {}
  Cell(const char* value) : value_(std::string_view(value)) {}
  Cell(std::string_view value) : value_(value) {}
  Cell(std::string value) : value_(std::move(value)) {}
  Cell(Words&& value) : value_(std::move(value)) {}
  Cell(const Text& value) : value_(value ? Value(value.view()) : Value()) {}
  template <class Known>
  Cell(const std::optional<Known>& value) : value_(value ? Value(*value) : Value()) {}

  template <class Texts>
  static Cell words(const Texts& texts) {
    return Words(texts.begin(), texts.end());
  }

  static Cell unless_empty(std::string_view text) { return text.empty() ? Cell() : text; }

  template <class Enum>
  static Cell named(std::optional<Enum> value) {
    return value ? name_of(*value) : Cell();
  }

  [[nodiscard]] bool is_known() const { return value_.index() != 0; }
  /// `?` if unknown.
  [[nodiscard]] std::string text() const;

  LLVM_ATTRIBUTE_ALWAYS_INLINE void append_json(Buffer& out) const {
    if (!is_known()) return out.append("null");
    if (const auto* words = std::get_if<Words>(&value_)) return append_json_words(*words, out);
    append_single(append_json_string, out);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void append_csv(Buffer& out) const {
    if (const auto* words = std::get_if<Words>(&value_)) return append_csv_words(*words, out);
    append_single(append_csv_field, out);
  }

 private:
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string_view,
                             std::string, Words>;

  static void append_json_words(const Words& words, Buffer& out);
  static void append_csv_words(const Words& words, Buffer& out);
  /// The shortest digits that read back as the same number.
  static void append_real(double value, Buffer& out);
  static void append_integer(std::int64_t value, Buffer& out);

  /// JSON and CSV differ only in their strings.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void append_single(void (&append_string)(std::string_view, Buffer&),
                                                  Buffer& out) const {
    if (const auto* integer = std::get_if<std::int64_t>(&value_))
      return append_integer(*integer, out);
    if (const auto* view = std::get_if<std::string_view>(&value_)) return append_string(*view, out);
    if (const auto* owned = std::get_if<std::string>(&value_)) return append_string(*owned, out);
    if (const auto* real = std::get_if<double>(&value_)) return append_real(*real, out);
    if (const auto* truth = std::get_if<bool>(&value_)) out.append(*truth ? "true" : "false");
  }

  Value value_;
};

}  // namespace gfxocc
