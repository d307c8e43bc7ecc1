#include "support/json_input.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Allocator.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>
#include <variant>

#include "support/input_error.hpp"

// Renamed, so that a program can link both this library and a Boost of its own.
#define boost gfxocc_boost
#define BOOST_NO_USER_CONFIG
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

namespace gfxocc {

struct JsonValue {
  struct Object : llvm::ArrayRef<JsonValue> {};
  struct List : llvm::ArrayRef<JsonValue> {};
  using Content = std::variant<std::monostate, bool, double, std::string_view, Object, List>;

  std::string_view key;
  Content content;
};

namespace {

/// Takes the parser's events. Boost's own tree is slower to build, and in version 1.81 it holds
/// 0.3 as 0.30000000000000004.
class TreeBuilder {
 public:
  using Text = boost::json::string_view;
  using Error = boost::system::error_code;
  static constexpr std::size_t max_object_size = SIZE_MAX, max_array_size = SIZE_MAX,
                               max_key_size = SIZE_MAX, max_string_size = SIZE_MAX;

  using Take = std::function<void(const JsonValue&)>;

  /// The items of the root's list under `streamed_key` go to `take`, if that is set.
  TreeBuilder(llvm::BumpPtrAllocator& memory, std::string_view streamed_key, Take take)
      : memory_(memory), streamed_key_(streamed_key), take_(std::move(take)) {}
  const JsonValue* root() { return llvm::ArrayRef(values_).copy(memory_).data(); }

  bool on_object_begin(Error&) { return open(); }
  bool on_object_end(std::size_t size, Error&) { return close<JsonValue::Object>(size); }
  bool on_key_part(Text text, std::size_t, Error&) { return add_part(text); }
  bool on_string_part(Text text, std::size_t, Error&) { return add_part(text); }
  bool on_string(Text text, std::size_t, Error&) { return add(whole_text(text)); }
  bool on_int64(std::int64_t value, Text, Error&) { return add(static_cast<double>(value)); }
  bool on_uint64(std::uint64_t value, Text, Error&) { return add(static_cast<double>(value)); }
  bool on_bool(bool value, Error&) { return add(value); }
  bool on_null(Error&) { return add({}); }

  bool on_array_begin(Error&) {
    if (take_ && depth_ == 1 && key_ == streamed_key_) is_streaming_ = true;
    return open();
  }

  bool on_array_end(std::size_t size, Error&) {
    if (!is_between_items()) return close<JsonValue::List>(size);
    is_streaming_ = false;
    take_ = nullptr;
    return close<JsonValue::List>(0);
  }

  bool on_key(Text text, std::size_t, Error&) {
    key_ = whole_text(text);
    return true;
  }

  bool on_double(double value, Text text, Error& error) {
    std::from_chars(text.data(), text.data() + text.size(), value);
    if (!std::isfinite(value)) error = boost::json::error::exponent_overflow;
    return !error && add(value);
  }

  static bool on_document_begin(Error&) { return true; }
  static bool on_document_end(Error&) { return true; }
  static bool on_number_part(Text, Error&) { return true; }
  static bool on_comment_part(Text, Error&) { return true; }
  static bool on_comment(Text, Error&) { return true; }

 private:
  [[nodiscard]] bool is_between_items() const { return is_streaming_ && depth_ == 2; }
  llvm::BumpPtrAllocator& memory() { return is_streaming_ ? item_memory_ : memory_; }

  bool open() {
    values_.push_back({key_, {}});
    ++depth_;
    return true;
  }

  bool add(const JsonValue::Content& content) {
    values_.push_back({key_, content});
    return finish_value();
  }

  bool finish_value() {
    if (!is_between_items()) return true;
    take_(values_.back());
    values_.pop_back();
    key_ = {};
    item_memory_.Reset();
    return true;
  }

  /// Moves the last values into the one before them, which their opening bracket added.
  template <class Kind>
  bool close(std::size_t size) {
    const Kind members{llvm::ArrayRef(values_).take_back(size).copy(memory())};
    values_.resize(values_.size() - size);
    values_.back().content = members;
    --depth_;
    return finish_value();
  }

  bool add_part(Text text) {
    parts_.append(text.data(), text.size());
    return true;
  }

  std::string_view whole_text(std::string_view last_part) {
    if (parts_.empty()) return llvm::StringRef(last_part).copy(memory());
    return llvm::StringRef(std::exchange(parts_, {}).append(last_part)).copy(memory());
  }

  llvm::BumpPtrAllocator& memory_;
  llvm::BumpPtrAllocator item_memory_;
  std::string_view streamed_key_;
  Take take_;
  bool is_streaming_ = false;
  int depth_ = 0;
  std::vector<JsonValue> values_;  ///< The open objects and lists, each followed by its members.
  std::string_view key_;
  std::string parts_;  ///< A text with escapes comes in parts.
};

const JsonValue* find_member(const JsonValue* object, std::string_view key) {
  const auto* members = object ? std::get_if<JsonValue::Object>(&object->content) : nullptr;
  if (members == nullptr) return nullptr;
  const JsonValue* member = std::ranges::find(*members, key, &JsonValue::key);
  return member == members->end() || member->content.index() == 0 ? nullptr : member;
}

template <class Kind>
std::optional<Kind> member_as(const JsonValue* object, const char* key, std::string_view kind) {
  const JsonValue* member = find_member(object, key);
  if (member == nullptr) return std::nullopt;
  if (const Kind* content = std::get_if<Kind>(&member->content)) return *content;
  fail(R"(in its JSON, "{}" is not {})", key, kind);
}

}  // namespace

JsonObject JsonObject::parse(std::string_view text, std::string_view key,
                             const std::function<void(const JsonObject&)>& take) {
  boost::json::parse_options options;
  options.max_depth = 200;            // The parser recurses.
  options.allow_invalid_utf8 = true;  // Names and paths are bytes.
  const auto memory = std::make_shared<llvm::BumpPtrAllocator>();
  TreeBuilder::Take take_item;
  if (take) take_item = [&](const JsonValue& item) { take(JsonObject(&item)); };
  boost::json::basic_parser<TreeBuilder> parser(options, *memory, key, take_item);

  boost::system::error_code error;
  const std::size_t end = parser.write_some(/*more=*/false, text.data(), text.size(), error);
  if (!error && end < text.size() && text[end] != '\0') error = boost::json::error::extra_data;
  if (error)
    fail("it is not valid JSON (line {}: {})", std::ranges::count(text.substr(0, end), '\n') + 1,
         error.message());
  JsonObject root(parser.handler().root());
  root.memory_ = memory;
  return root;
}

std::vector<JsonObject> JsonObject::items() const {
  const auto* list = value_ ? std::get_if<JsonValue::List>(&value_->content) : nullptr;
  if (list == nullptr) fail("its JSON is not a list");
  std::vector<JsonObject> items;
  for (const JsonValue& item : *list) items.push_back(JsonObject(&item));
  return items;
}

std::optional<std::string_view> JsonObject::as_string() const {
  const auto* text = value_ ? std::get_if<std::string_view>(&value_->content) : nullptr;
  return text != nullptr ? std::optional(*text) : std::nullopt;
}

std::optional<double> JsonObject::as_number() const {
  const auto* number = value_ ? std::get_if<double>(&value_->content) : nullptr;
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

bool JsonObject::has(const char* key) const { return find_member(value_, key) != nullptr; }

JsonObject JsonObject::object(const char* key) const {
  const bool is_there = member_as<JsonValue::Object>(value_, key, "an object").has_value();
  return JsonObject(is_there ? find_member(value_, key) : nullptr);
}

std::vector<JsonObject> JsonObject::objects(const char* key) const {
  std::vector<JsonObject> items;
  if (const auto list = member_as<JsonValue::List>(value_, key, "a list"))
    for (const JsonValue& item : *list) items.push_back(JsonObject(&item));
  return items;
}

std::optional<std::string_view> JsonObject::string(const char* key) const {
  return member_as<std::string_view>(value_, key, "a string");
}

std::vector<std::string_view> JsonObject::strings(const char* key) const {
  std::vector<std::string_view> texts;
  for (const JsonObject& item : objects(key))
    if (const auto* text = std::get_if<std::string_view>(&item.value_->content))
      texts.push_back(*text);
  return texts;
}

std::optional<bool> JsonObject::boolean(const char* key) const {
  return member_as<bool>(value_, key, "true or false");
}

std::optional<double> JsonObject::number(const char* key) const {
  return member_as<double>(value_, key, "a number");
}

std::optional<std::int64_t> JsonObject::size(const char* key, std::int64_t most) const {
  const std::optional<double> value = number(key);
  if (!value) return std::nullopt;
  if (*value < 0 || *value > static_cast<double>(most) || *value != std::floor(*value))
    fail(R"(in its JSON, "{}" is {}, not a whole number from 0 to {})", key, *value, most);
  return static_cast<std::int64_t>(*value);
}

std::optional<int> JsonObject::count(const char* key, int most) const {
  const std::optional<std::int64_t> value = size(key, most);
  return value ? std::optional(static_cast<int>(*value)) : std::nullopt;
}

}  // namespace gfxocc
