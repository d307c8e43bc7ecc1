// Reading JSON, with Boost.JSON's parser. LLVM's recurses without a limit, and on a saved scan of
// 121 MB it takes twenty times as long and nine times the memory. Boost's own tree takes twice as
// long as this one.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "support/bounds.hpp"

namespace gfxocc {

struct JsonValue;

/// A JSON object. A key that is missing or null reads as absent; one of the wrong type throws
/// InputError.
class JsonObject {
 public:
  /// Throws InputError with the line and the cause. The result owns all that is read from it.
  /// With `take`, each item of the list under `key` goes to it instead, and is then freed.
  static JsonObject parse(std::string_view text, std::string_view key = {},
                          const std::function<void(const JsonObject&)>& take = nullptr);

  /// Of a document that is a list.
  [[nodiscard]] std::vector<JsonObject> items() const;
  /// Of an item of a list; absent if it is anything else.
  [[nodiscard]] std::optional<std::string_view> as_string() const;
  [[nodiscard]] std::optional<double> as_number() const;
  [[nodiscard]] bool has(const char* key) const;
  [[nodiscard]] JsonObject object(const char* key) const;
  [[nodiscard]] std::vector<JsonObject> objects(const char* key) const;
  [[nodiscard]] std::optional<std::string_view> string(const char* key) const;
  [[nodiscard]] std::vector<std::string_view> strings(const char* key) const;
  [[nodiscard]] std::optional<bool> boolean(const char* key) const;
  [[nodiscard]] std::optional<double> number(const char* key) const;
  /// A whole number from 0 to `most`.
  [[nodiscard]] std::optional<std::int64_t> size(const char* key,
                                                 std::int64_t most = UINT32_MAX) const;
  [[nodiscard]] std::optional<int> count(const char* key, int most = largest_count) const;

 private:
  explicit JsonObject(const JsonValue* value) : value_(value) {}

  const JsonValue* value_;  ///< Null, or anything but an object, has no keys.
  std::shared_ptr<const void> memory_;
};

}  // namespace gfxocc
