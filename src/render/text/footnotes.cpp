#include "render/text/footnotes.hpp"

#include "gfxocc/analysis.hpp"
#include "gfxocc/names.hpp"
#include "render/escape.hpp"
#include "support/format.hpp"

namespace gfxocc {

Footnotes::Footnotes(std::span<const Kernel> kernels) : kernels_(kernels.size()) {
  for (const Kernel& kernel : kernels)
    for (const std::string_view code : note_codes(kernel)) ++kind_of(code, kernel).count;
}

Footnotes::Kind& Footnotes::kind_of(std::string_view code, const Kernel& kernel) {
  const auto [position, is_new] = positions_.try_emplace(code, kinds_.size());
  if (is_new) kinds_.push_back({std::string(code), kernel});
  return kinds_[position->second];
}

void Footnotes::append(const Footnotes& later) {
  kernels_ += later.kernels_;
  for (const Kind& kind : later.kinds_) kind_of(kind.code, kind.first).count += kind.count;
}

std::vector<std::string> Footnotes::lines(bool (*is_wanted)(std::string_view code)) const {
  std::vector<std::string> lines;
  for (const auto& [code, first, count] : kinds_) {
    if (is_wanted != nullptr && !is_wanted(code)) continue;
    const std::vector<Note> all = notes(first);
    const std::string& text = std::ranges::find(all, code, &Note::code)->text;
    const std::string name = shortened(printable(display_name(first)), 48);
    const std::string others =
        count > 1 ? formatted(", and {} more with this note", count - 1) : "";
    lines.push_back(
        kernels_ == 1 ? text : formatted("{} on {}{}: {}", name, full_target(first), others, text));
  }
  return lines;
}

std::string describe_default_bounds(std::size_t count) {
  return formatted(
      "for {} the only workgroup size to go by is the default bound of {}; give the real size "
      "with --wg N, --trace FILE or gfxocc.toml, or declare it with __launch_bounds__",
      counted(count, "kernel"), max_workgroup_size);
}

}  // namespace gfxocc
