// The kernel descriptor: what the hardware allocates.
#pragma once

#include <optional>
#include <vector>

#include "gfxocc/kernel.hpp"
#include "support/bytes.hpp"

namespace gfxocc {

struct Descriptor {
  ByteCount lds_bytes = 0;
  ByteCount scratch_bytes = 0;
  int wave_size = 64;
  bool wgp_mode = false;
  bool dynamic_stack = false;
  bool dynamic_vgprs = false;
  int vgpr_blocks = 0;
  int sgpr_blocks = 0;
  std::optional<int> accum_offset;
  /// The counts before they were rounded to blocks, which only a listing has.
  std::optional<int> exact_vgprs;
  std::optional<int> exact_sgprs;
  /// Features in use that the hardware model leaves out.
  std::vector<std::string_view> not_modelled;
};

/// A descriptor's symbol is that of its kernel with this behind it.
inline constexpr std::string_view descriptor_suffix = ".kd";
inline constexpr std::uint64_t descriptor_size = 64;
inline constexpr std::uint64_t v2_descriptor_size = 256;

Descriptor read_descriptor(const Bytes& bytes, const Target& target);

/// The `amd_kernel_code_t` of code object v2.
Descriptor read_v2_descriptor(const Bytes& bytes, const Target& target);

/// The target's wave size nearest to `claimed`: some targets have one, whatever a file says.
int real_wave_size(const Target& target, int claimed);

}  // namespace gfxocc
