#pragma once

#include <llvm/BinaryFormat/MsgPackReader.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gfxocc {

/// Walks MessagePack without building a tree: a library's metadata can be hundreds of megabytes.
/// Every call consumes one whole value. One of another type than asked for reads as absent or
/// empty; broken data throws InputError.
class MessagePack {
 public:
  using Strings = std::initializer_list<std::string_view>;

  explicit MessagePack(std::string_view data) : data_(data), reader_(data) {}

  /// Calls `visit(key)` for each entry of a map; it must consume the value. An integer key is
  /// given in decimal.
  template <class Visit>
  void entries(Visit visit) {
    for (std::size_t left = enter(llvm::msgpack::Type::Map); left > 0; --left) {
      const llvm::msgpack::Object key = whole_value();
      if (key.Kind == llvm::msgpack::Type::String)
        visit(std::string_view(key.Raw));
      else
        visit(std::string_view(std::to_string(integer_of(key).value_or(-1))));
    }
  }

  /// Calls `visit()` for each item of an array; it must consume the item.
  template <class Visit>
  void items(Visit visit) {
    for (std::size_t left = enter(llvm::msgpack::Type::Array); left > 0; --left) visit();
  }

  /// A boolean reads as 0 or 1.
  std::optional<std::int64_t> integer() { return integer_of(whole_value()); }
  std::string_view string();
  /// A string, or any other scalar as text.
  std::string scalar();
  void skip() { whole_value(); }
  /// Skips the value that follows `key`, and tells whether it holds one of the strings at any
  /// depth. `wanted` must be the same in every call.
  bool skip_looking_for(std::string_view key, Strings wanted);

 private:
  static std::optional<std::int64_t> integer_of(const llvm::msgpack::Object& value);
  llvm::msgpack::Object next();
  llvm::msgpack::Object whole_value();
  std::size_t enter(llvm::msgpack::Type kind);
  void skip_inside(const llvm::msgpack::Object& head);

  struct Searched {
    std::string_view bytes;
    bool found;
  };

  std::string_view data_;
  std::optional<llvm::msgpack::Reader> reader_;
  std::vector<Searched> searched_;  ///< The latest first.
};

/// One YAML document as MessagePack, so that one reader serves both spellings of the metadata.
std::string yaml_as_message_pack(std::string_view yaml);

}  // namespace gfxocc
