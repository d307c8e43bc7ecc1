#include "support/json_input.hpp"

#ifdef __SSE2__
#define RAPIDJSON_SSE2
#endif
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <cmath>

#include "support/input_error.hpp"

namespace gfxocc {
namespace {

using rapidjson::Value;

const Value* find(const Value* object, const char* key) {
  if (object == nullptr || !object->IsObject()) return nullptr;
  const auto member = object->FindMember(key);
  return member - object->MemberEnd() == 0 || member->value.IsNull() ? nullptr : &member->value;
}

const Value* find(const Value* object, const char* key, bool (Value::*is)() const,
                  std::string_view kind) {
  const Value* value = find(object, key);
  if (value != nullptr && !(value->*is)()) fail(R"(in its JSON, "{}" is not {})", key, kind);
  return value;
}

std::string_view text_of(const Value& value) {
  return {value.GetString(), value.GetStringLength()};
}

}  // namespace

JsonObject JsonObject::parse(std::string_view text) {
  // Parsing a copy in place spares copying each string.
  struct Parsed {
    std::string text;
    rapidjson::Document document;
  };
  const auto parsed = std::make_shared<Parsed>();
  // The parser reads 16 bytes at a time.
  parsed->text.reserve(text.size() + 16);
  parsed->text.append(text).append(16, '\0');
  const std::shared_ptr<rapidjson::Document> document(parsed, &parsed->document);
  if (document->ParseInsitu<rapidjson::kParseIterativeFlag>(parsed->text.data()).HasParseError())
    fail("it is not valid JSON (line {}: {})",
         std::ranges::count(text.substr(0, document->GetErrorOffset()), '\n') + 1,
         rapidjson::GetParseError_En(document->GetParseError()));
  JsonObject root(document.get());
  root.document_ = document;
  return root;
}

bool JsonObject::has(const char* key) const { return find(value_, key) != nullptr; }

JsonObject JsonObject::object(const char* key) const {
  return JsonObject(find(value_, key, &Value::IsObject, "an object"));
}

std::vector<JsonObject> JsonObject::objects(const char* key) const {
  std::vector<JsonObject> items;
  if (const Value* list = find(value_, key, &Value::IsArray, "a list"))
    for (const Value& item : list->GetArray()) items.push_back(JsonObject(&item));
  return items;
}

std::optional<std::string_view> JsonObject::string(const char* key) const {
  const Value* value = find(value_, key, &Value::IsString, "a string");
  return value != nullptr ? std::optional(text_of(*value)) : std::nullopt;
}

std::vector<std::string_view> JsonObject::strings(const char* key) const {
  std::vector<std::string_view> texts;
  for (const JsonObject& item : objects(key))
    if (item.value_->IsString()) texts.push_back(text_of(*item.value_));
  return texts;
}

std::optional<bool> JsonObject::boolean(const char* key) const {
  const Value* value = find(value_, key, &Value::IsBool, "true or false");
  return value != nullptr ? std::optional(value->GetBool()) : std::nullopt;
}

std::optional<double> JsonObject::number(const char* key) const {
  const Value* value = find(value_, key, &Value::IsNumber, "a number");
  return value != nullptr ? std::optional(value->GetDouble()) : std::nullopt;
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
