#include "read/yaml.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/BinaryFormat/MsgPackWriter.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "support/input_error.hpp"

namespace gfxocc {
namespace {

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
