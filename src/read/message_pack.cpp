#include "read/message_pack.hpp"

#include <llvm/BinaryFormat/MsgPackWriter.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "support/input_error.hpp"

namespace gfxocc {
namespace {

using llvm::msgpack::Object;
using llvm::msgpack::Type;

std::uint64_t values_inside(const Object& head) {
  if (head.Kind == Type::Map) return 2 * std::uint64_t{head.Length};
  return head.Kind == Type::Array ? head.Length : 0;
}

void write_scalar(llvm::yaml::ScalarNode& node, llvm::msgpack::Writer& writer) {
  llvm::SmallString<64> storage;
  const llvm::StringRef text = node.getValue(storage);
  const bool is_plain = text == node.getRawValue().rtrim();
  std::int64_t number = 0;
  if (is_plain && !text.getAsInteger(0, number))
    writer.write(number);
  else if (is_plain && (text.equals_insensitive("true") || text.equals_insensitive("false")))
    writer.write(text.equals_insensitive("true"));
  else
    writer.write(text);
}

void write_yaml(llvm::yaml::Node* node, llvm::raw_ostream& out, int depth) {
  if (depth > 32) fail("the YAML metadata is nested too deeply");
  llvm::msgpack::Writer writer(out);
  // A container's length comes before its values, but is known only after them.
  std::string values;
  llvm::raw_string_ostream inner(values);
  std::uint32_t count = 0;
  if (auto* map = llvm::dyn_cast_or_null<llvm::yaml::MappingNode>(node)) {
    for (llvm::yaml::KeyValueNode& entry : *map) {
      write_yaml(entry.getKey(), inner, depth + 1);
      write_yaml(entry.getValue(), inner, depth + 1);
      ++count;
    }
    writer.writeMapSize(count);
  } else if (auto* sequence = llvm::dyn_cast_or_null<llvm::yaml::SequenceNode>(node)) {
    for (llvm::yaml::Node& item : *sequence) {
      write_yaml(&item, inner, depth + 1);
      ++count;
    }
    writer.writeArraySize(count);
  } else if (auto* scalar = llvm::dyn_cast_or_null<llvm::yaml::ScalarNode>(node)) {
    write_scalar(*scalar, writer);
  } else {
    writer.writeNil();
  }
  out << values;
}

}  // namespace

Object MessagePack::next() {
  Object value;
  llvm::Expected<bool> was_read = reader_->read(value);
  if (!was_read) require(was_read.takeError(), "the metadata");
  if (!*was_read) damaged("the metadata ends early");
  return value;
}

void MessagePack::skip_inside(const Object& head) {
  for (std::uint64_t left = values_inside(head); left > 0; --left) left += values_inside(next());
}

Object MessagePack::whole_value() {
  const Object head = next();
  skip_inside(head);
  return head;
}

std::size_t MessagePack::enter(Type kind) {
  const Object head = next();
  if (head.Kind == kind) return head.Length;
  skip_inside(head);
  return 0;
}

std::optional<std::int64_t> MessagePack::integer_of(const Object& value) {
  if (value.Kind == Type::Int) return value.Int;
  if (value.Kind == Type::UInt) return std::min<std::uint64_t>(value.UInt, INT64_MAX);
  if (value.Kind == Type::Boolean) return value.Bool ? 1 : 0;
  return std::nullopt;
}

std::string_view MessagePack::string() {
  const Object value = whole_value();
  return value.Kind == Type::String ? std::string_view(value.Raw) : std::string_view();
}

std::string MessagePack::scalar() {
  const Object value = whole_value();
  if (value.Kind == Type::Boolean) return value.Bool ? "true" : "false";
  if (const auto number = integer_of(value)) return std::to_string(*number);
  return value.Kind == Type::String ? value.Raw.str() : "";
}

// Argument lists are nine tenths of a library's metadata, and a template's instances repeat them
// byte for byte. Comparing with the latest few is many times quicker than decoding again.
bool MessagePack::skip_looking_for(std::string_view key, Strings wanted) {
  constexpr std::size_t remembered = 16;
  const std::string_view rest = data_.substr(key.data() + key.size() - data_.data());
  const auto earlier = std::ranges::find_if(searched_, [&](const Searched& value) {
    // Lists start alike, so their ends tell them apart sooner.
    const std::size_t end = value.bytes.size() - std::min<std::size_t>(value.bytes.size(), 8);
    return value.bytes.size() <= rest.size() && rest[end] == value.bytes[end] &&
           rest.starts_with(value.bytes);
  });
  if (earlier != searched_.end()) {
    std::rotate(searched_.begin(), earlier, earlier + 1);
    reader_.emplace(rest.substr(searched_.front().bytes.size()));
    return searched_.front().found;
  }

  bool found = false;
  Object last;
  for (std::uint64_t left = 1; left > 0; --left) {
    last = next();
    left += values_inside(last);
    found |= last.Kind == Type::String && llvm::is_contained(wanted, std::string_view(last.Raw));
  }
  // The reader does not tell its position, but a string's end shows it.
  if (last.Kind == Type::String)
    searched_.insert(searched_.begin(), {rest.substr(0, last.Raw.end() - rest.data()), found});
  if (searched_.size() > remembered) searched_.pop_back();
  return found;
}

std::string yaml_as_message_pack(std::string_view yaml) {
  std::string problem;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& diagnostic, void* first) {
        auto& message = *static_cast<std::string*>(first);
        if (message.empty())
          message =
              formatted("{} in its line {}", diagnostic.getMessage().str(), diagnostic.getLineNo());
      },
      &problem);
  const std::string terminated(yaml);
  llvm::yaml::Stream stream(terminated, sources);
  std::string packed;
  llvm::raw_string_ostream out(packed);
  write_yaml(stream.begin()->getRoot(), out, 0);
  if (stream.failed()) fail("the YAML metadata is not valid: {}", problem);
  return packed;
}

}  // namespace gfxocc
