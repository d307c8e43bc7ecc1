#include "read/mir.hpp"

#include "support/text_file.hpp"

namespace gfxocc {

bool is_mir(const Part& part) {
  const std::string_view text = part.bytes.view();
  const auto has_key = [&](const std::string& key) {
    return text.starts_with(key) || contains(text, "\n" + key);
  };
  // The IR comes first, in a YAML block, and each function is a document of its own.
  if (has_key("--- |") && line_starting_with(text, "define ")) return true;
  if (!has_key("name:")) return false;
  return has_key("tracksRegLiveness:") || has_key("machineFunctionInfo:") ||
         (has_key("body:") && contains(text, "bb.")) || part.place.file.view().ends_with(".mir");
}

void open_or_refuse_mir(const Part& part, Contents& contents) {
  if (const auto& open = part.place.options->open_mir) return open(part, contents);
  contents.why_empty = "it is MIR, whose registers are not allocated yet; use `gfxocc pressure`";
}

}  // namespace gfxocc
