#pragma once

#include <optional>
#include <string_view>

#include "gfxocc/kernel.hpp"
#include "read/elf.hpp"

namespace gfxocc {

/// What a module was compiled for, and by what.
struct TargetId {
  Text name;
  Text features;
  const Target* known = nullptr;
  std::optional<int> producer;

  /// A kernel of this module, of which nothing else is known yet.
  [[nodiscard]] Kernel new_kernel() const;
};

/// From `amdgcn-amd-amdhsa--gfx90a:xnack-`, `gfx90a:xnack-` or the older `...--gfx906+xnack`.
TargetId parse_target_id(std::string_view text);

TargetId target_id_of(const Device& device);

/// The target that code object v2 means by a version such as 9.0.1.
std::string name_of_isa_version(std::uint32_t major, std::uint32_t minor, std::uint32_t stepping);

/// From the ELF header. `stated` is the metadata's target, for files whose header does not tell.
TargetId target_id_of(const Elf& elf, std::string_view stated);

/// The LLVM major version in a module's identifications: the newest compiler's, or else the
/// linker's. A device library adds the mark of the compiler that made its bitcode, which cannot be
/// newer than the one that read it and generated the code.
std::optional<int> producer_in(std::string_view comment);
std::optional<int> linker_in(std::string_view comment);

}  // namespace gfxocc
