#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace gfxocc {

/// An immutable string that is cheap to copy, or null. The kernels of a library share their
/// names, file and target, and there can be a hundred thousand of them.
class Text {
 public:
  Text() = default;
  Text(std::string text) : text_(std::make_shared<const std::string>(std::move(text))) {}
  Text(std::string_view text) : Text(std::string(text)) {}
  Text(const char* text) : Text(std::string(text)) {}

  explicit operator bool() const { return text_ != nullptr; }
  /// Empty if null.
  [[nodiscard]] std::string_view view() const { return text_ ? *text_ : std::string_view(); }
  [[nodiscard]] std::string str() const { return std::string(view()); }

 private:
  std::shared_ptr<const std::string> text_;
};

}  // namespace gfxocc
