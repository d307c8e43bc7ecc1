// The call graph, which assembly and IR show.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "gfxocc/text.hpp"
#include "gfxocc/unit.hpp"

namespace gfxocc {

/// A kernel or a device function. Its counts include those of all that it calls.
struct Function {
  Text name;
  Text demangled;
  Text file;
  Text member;
  Text target;
  Text target_features;
  std::optional<int> vgprs;
  std::optional<int> agprs;
  std::optional<int> total_vgprs;
  std::optional<int> sgprs;
  std::optional<ByteCount> scratch_bytes;
  std::optional<int> own_vgprs;  ///< Of its body alone.
  std::vector<Text> calls;
  bool calls_unknown = false;  ///< It calls through a pointer, or out of the module.
  bool dynamic_stack = false;
  bool recursive = false;  ///< It can reach itself.
};

/// A kernel's place in its module's call graph.
struct Calls {
  std::shared_ptr<const std::vector<Function>> module;  ///< Kernels too, sorted by name.
  /// The function that sets each count, or a symbol such as `amdgpu.max_num_vgpr` where the
  /// module's maximum stands in for an unknown callee.
  Text vgprs_set_by;
  Text agprs_set_by;
  Text sgprs_set_by;

  /// Null for a function that the module does not define.
  [[nodiscard]] const Function* find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(*module, name, {},
                                                [](const Function& f) { return f.name.view(); });
    return found != module->end() && found->name.view() == name ? &*found : nullptr;
  }
};

}  // namespace gfxocc
