#include "gfxocc/names.hpp"

#include "model/words.hpp"

namespace gfxocc {

std::string_view short_name(std::string_view demangled) {
  // The compiler's suffix on a local or cloned function demangles to " (.intern.HASH)".
  if (const std::size_t last = demangled.rfind('(');
      last != std::string_view::npos && last > 0 && demangled.substr(last - 1).starts_with(" (."))
    demangled = demangled.substr(0, last - 1);
  if (!demangled.ends_with(')')) return demangled;
  int depth = 0;
  for (std::size_t at = demangled.size() - 1; at > 0; --at) {
    if (demangled[at] == ')') ++depth;
    if (demangled[at] != '(' || --depth > 0) continue;
    const std::string_view name = demangled.substr(0, at);
    return name.starts_with("void ") ? name.substr(5) : name;
  }
  return demangled;
}

std::string display_name(const Kernel& kernel) {
  const std::string_view name = short_name(kernel.demangled.view());
  return kernel.variant.view().empty() ? std::string(name)
                                       : concat(name, " [", kernel.variant.view(), "]");
}

std::string full_target(const Kernel& kernel) {
  const std::string_view features = kernel.target_features.view();
  return concat(kernel.target ? kernel.target.view() : "?", features.empty() ? "" : ":", features);
}

std::string_view object_of(const Kernel& kernel) {
  const std::string_view member = kernel.member.view();
  for (std::size_t at = 0; at < member.size();
       at = std::min(member.find('!', at), member.size()) + 1) {
    const std::string_view step = member.substr(at, member.find('!', at) - at);
    const bool is_section = step.starts_with('.') && step.find('/') == std::string_view::npos;
    const bool is_entry =
        step.starts_with('#') || step.starts_with("gfx") || step.find("-amdgcn-amd-") < 8;
    if (is_section || is_entry) return member.substr(0, at == 0 ? 0 : at - 1);
  }
  return member;
}

std::string full_path(const Text& file, const Text& member) {
  return concat(file.view(), member ? "!" : "", member.view());
}

}  // namespace gfxocc
