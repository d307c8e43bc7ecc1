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
  Text(std::string_view text)
      : bytes_(std::make_shared<char[]>(text.size() + 1)), size_(text.size()) {
    text.copy(bytes_.get(), size_);
  }
  Text(const std::string& text) : Text(std::string_view(text)) {}
  Text(const char* text) : Text(std::string_view(text)) {}

  explicit operator bool() const { return bytes_ != nullptr; }
  /// Empty if null.
  [[nodiscard]] std::string_view view() const { return {bytes_.get(), bytes_ ? size_ : 0}; }
  [[nodiscard]] std::string str() const { return std::string(view()); }

 private:
  std::shared_ptr<char[]> bytes_;  ///< With a NUL behind them, so that an empty text is not null.
  std::size_t size_ = 0;
};

}  // namespace gfxocc
