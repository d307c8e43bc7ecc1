// Bit positions are those of llvm/Support/AMDHSAKernelDescriptor.h.
#include "read/objects/descriptor.hpp"

namespace gfxocc {
namespace {

constexpr std::string_view what = "the kernel descriptor";

constexpr int bits(std::uint32_t word, int first, int count = 1) {
  return static_cast<int>((word >> first) & ((1U << count) - 1));
}

/// The fields that both layouts keep at offsets 48 to 57.
Descriptor read_common_fields(const Bytes& bytes, const Target& target) {
  const auto rsrc1 = bytes.read<std::uint32_t>(48, what);
  const auto properties = bytes.read<std::uint32_t>(56, what);
  return {.wave_size = real_wave_size(target, bits(properties, 10) != 0 ? 32 : 64),
          .wgp_mode = bits(rsrc1, 29) != 0,
          .vgpr_blocks = bits(rsrc1, 0, 6),
          .sgpr_blocks = bits(rsrc1, 6, 4)};
}

}  // namespace

int real_wave_size(const Target& target, int claimed) {
  return offers_wave_size(target, claimed) ? claimed : default_wave_size(target);
}

Descriptor read_descriptor(const Bytes& bytes, const Target& target) {
  Descriptor descriptor = read_common_fields(bytes, target);
  descriptor.lds_bytes = bytes.read<std::uint32_t>(0, what);
  descriptor.scratch_bytes = bytes.read<std::uint32_t>(4, what);
  descriptor.dynamic_stack = bits(bytes.read<std::uint16_t>(56, what), 11) != 0;

  const auto rsrc2 = bytes.read<std::uint32_t>(52, what);
  const auto rsrc3 = bytes.read<std::uint32_t>(44, what);
  const Architecture& architecture = *target.architecture;
  if (architecture.agprs == AgprFile::unified) {
    descriptor.accum_offset = (bits(rsrc3, 0, 6) + 1) * 4;
    if (bits(rsrc3, 16) != 0) descriptor.not_modelled.emplace_back("threadgroup split");
  }
  if ((target.generation == 10 || target.generation == 11) && bits(rsrc3, 0, 4) != 0)
    descriptor.not_modelled.emplace_back("shared VGPRs");
  if (architecture.modes == Modes::wgp && bits(rsrc3, 14, 3) != 0)
    descriptor.not_modelled.emplace_back("named barriers");
  if (target.has(traits::dynamic_vgprs))
    descriptor.dynamic_vgprs =
        (architecture.modes == Modes::wgp ? bits(rsrc3, 17) : bits(rsrc2, 6)) != 0;
  return descriptor;
}

Descriptor read_v2_descriptor(const Bytes& bytes, const Target& target) {
  Descriptor descriptor = read_common_fields(bytes, target);
  descriptor.dynamic_stack = bits(bytes.read<std::uint32_t>(56, what), 20) != 0;
  descriptor.scratch_bytes = bytes.read<std::uint32_t>(60, what);
  descriptor.lds_bytes = bytes.read<std::uint32_t>(64, what);
  return descriptor;
}

}  // namespace gfxocc
