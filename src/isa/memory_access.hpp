#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace gfxocc::machine {

/// A scalar access is told from a vector one by its unit. `flat` may reach LDS and scratch too.
enum class AddressSpace : std::uint8_t { global, flat, scratch, buffer, image, lds, gds };

enum class AccessKind : std::uint8_t { load, store, atomic };

struct MemoryAccess {
  static constexpr std::uint8_t no_operand = UINT8_MAX;

  AddressSpace space = AddressSpace::global;
  AccessKind kind = AccessKind::load;
  std::uint8_t width = 0;      ///< Bytes at each address; 0 where a format or a mask decides.
  std::uint8_t addresses = 1;  ///< For each lane.
  bool data_in_lds = false;    ///< It loads to LDS, or stores from there, in place of registers.
  bool has_index = false;      ///< A buffer's descriptor gives the stride of its elements.
  bool rearranges = false;     ///< It fills halves of registers, or transposes across lanes.
  /// Each lane has an address of its own in LDS or global memory, which its operands give.
  bool is_by_lane = false;

  // Places in `Operation::operands`. The addresses of images and tensors are not taken apart.
  std::uint8_t data = no_operand;  ///< What a load fills; of any other access, the first it sends.
  std::uint8_t vector_address = no_operand;
  std::uint8_t scalar_base = no_operand;  ///< An address, or a buffer's descriptor.
  std::uint8_t scalar_offset = no_operand;

  std::array<std::int32_t, 2> offsets{};  ///< In bytes, for each address.

  [[nodiscard]] bool has_vector_address() const { return vector_address != no_operand; }
  [[nodiscard]] bool is_in_lds() const { return space == AddressSpace::lds || data_in_lds; }
};

/// What the opcode alone says. Absent for all that moves no data to or from memory, such as
/// permutes, prefetches and GWS.
std::optional<MemoryAccess> access_of_opcode(std::string_view name);

struct Operation;

/// The opcode's access, with what the operands add to it.
MemoryAccess access_of(const Operation& operation, int generation);

}  // namespace gfxocc::machine
