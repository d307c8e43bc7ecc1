#include "isa/memory_access.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include "isa/names.hpp"
#include "isa/operation.hpp"

namespace gfxocc::machine {
namespace {

std::optional<AddressSpace> space_of(std::string_view name) {
  using enum AddressSpace;
  if (name.starts_with("V_") ||
      has(name, {"PREFETCH", "PERMUTE", "SWIZZLE", "_GWS_", "_GS_REG", "_NOP", "IMAGE_GET_"}))
    return std::nullopt;
  if (name.starts_with("DS_ORDERED_COUNT")) return gds;
  if (starts(name, {"DS_", "LDS_"})) return lds;
  if (name.starts_with("IMAGE_")) return image;
  if (!has(name, {"_LOAD_", "_STORE_", "_ATOMIC_"})) return std::nullopt;
  if (has(name, {"SCRATCH_"})) return scratch;
  if (starts(name, {"BUFFER_", "TBUFFER_", "S_BUFFER_"})) return buffer;
  return name.starts_with("FLAT_") ? flat : global;
}

AccessKind kind_of(std::string_view name) {
  if (has(name, {"_ATOMIC_", "_SRC2_"})) return AccessKind::atomic;
  if (has(name, {"_STORE_", "DS_WRITE"})) return AccessKind::store;
  const bool is_load = !name.starts_with("DS_") || has(name, {"DS_READ", "_LOAD_"});
  return is_load ? AccessKind::load : AccessKind::atomic;
}

/// The first word of the name that is a size: in `DS_READ_B64_TR_B16` the second is an element's.
std::uint8_t width_of(std::string_view name) {
  if (has(name, {"IMAGE_", "TENSOR_", "_FORMAT_", "_BLOCK_", "_BVH_"})) return 0;
  for (llvm::StringRef word : llvm::split(name, '_')) {
    std::uint8_t dwords = 1;
    unsigned bits = 0;
    if (word == "PK") break;
    if (word.ends_with("BYTE")) return 1;
    if (word.ends_with("SHORT")) return 2;
    if ((word.consume_front("DWORDX") || word.consume_front("X")) &&
        llvm::to_integer(word, dwords, 10))
      return 4 * dwords;
    if (word.find_first_of("BUIF") == 0 && llvm::to_integer(word.drop_front(), bits, 10))
      // A transposing load of a wave of 64 moves the same matrix with twice the lanes.
      return bits / (has(name, {"_TR_"}) && has(name, {"_w64"}) ? 16 : 8);
  }
  return 4;
}

/// `fields` is the place of the first field, here and below.
void locate_in_ds(const Operation& operation, std::uint8_t fields, MemoryAccess& access) {
  const std::string_view name = operation.opcode->name;
  if (access.kind == AccessKind::load) access.data = 0;
  if (has(name, {"PARAM_LOAD", "DIRECT_LOAD"})) return;
  // A BVH stack's address is also its second result.
  std::uint8_t next = has(name, {"_BVH_"}) ? 1 : operation.result_count;
  if (!has(name, {"APPEND", "CONSUME", "ADDTID"})) access.vector_address = next++;
  if (access.kind != AccessKind::load && next < fields) access.data = next;

  const int step = access.addresses == 1 ? 1 : access.width * (has(name, {"ST64"}) ? 64 : 1);
  for (int at = 0; at < access.addresses; ++at)
    access.offsets.at(at) = operation.operand(fields + at).number * step;
  if (operation.operand(fields + access.addresses).number != 0) access.space = AddressSpace::gds;
}

void locate_in_smem(const Operation& operation, std::uint8_t fields, MemoryAccess& access) {
  access.data = 0;
  access.scalar_base = 1;
  if (fields > 2) access.scalar_offset = 2;
  if (has(operation.opcode->name, {"_IMM"})) access.offsets[0] = operation.operand(fields).number;
}

void locate_in_buffer(const Operation& operation, std::uint8_t fields, int generation,
                      MemoryAccess& access) {
  if (!access.data_in_lds) access.data = 0;
  if (!has(operation.opcode->name, {"_OFFSET", "STORE_LDS"})) access.vector_address = fields - 3;
  access.scalar_base = fields - 2;
  access.scalar_offset = fields - 1;
  const std::int32_t offset = operation.operand(fields).number;
  access.offsets[0] = generation >= 12 ? llvm::SignExtend32<24>(offset) : offset;
}

void locate_in_flat(const Operation& operation, std::uint8_t fields, int generation,
                    MemoryAccess& access) {
  const std::string_view name = operation.opcode->name;
  const bool is_load = access.kind == AccessKind::load;
  // An asynchronous load names its address in LDS first.
  std::uint8_t next = has(name, {"_TO_LDS"}) ? 1 : operation.result_count;
  if (access.space == AddressSpace::scratch ? !has(name, {"_SADDR", "_ST_"})
                                            : !has(name, {"ADDTID"}))
    access.vector_address = next++;
  if (!access.data_in_lds) access.data = is_load ? 0 : next;
  if (has(name, {"_SADDR", "_SVS"})) access.scalar_base = fields - 1;

  // LLVM gives the field's bits, without their sign.
  const std::int32_t offset = operation.operand(fields).number;
  const int bits = generation >= 12 ? 24 : (generation == 10 ? 12 : 13);
  const bool is_signed = access.space != AddressSpace::flat || generation >= 12;
  access.offsets[0] = is_signed ? llvm::SignExtend32(offset, bits) : offset;
}

bool is_by_lane(const Operation& operation, const MemoryAccess& access) {
  using enum AddressSpace;
  const std::string_view name = operation.opcode->name;
  if (access.space == lds)
    return access.width != 0 && !has(name, {"SRC2", "BARRIER"}) &&
           (access.has_vector_address() || has(name, {"ADDTID"}));
  return (access.space == global || access.space == flat || access.space == buffer) &&
         operation.unit() != ExecutionUnit::smem && !name.starts_with("TENSOR_");
}

}  // namespace

std::optional<MemoryAccess> access_of_opcode(std::string_view name) {
  const std::optional<AddressSpace> space = space_of(name);
  if (!space) return std::nullopt;
  const bool has_two_addresses = starts(name, {"DS_READ2", "DS_WRITE2", "DS_WRXCHG2"});
  return MemoryAccess{.space = *space,
                      .kind = kind_of(name),
                      .width = width_of(name),
                      .addresses = static_cast<std::uint8_t>(has_two_addresses ? 2 : 1),
                      .data_in_lds = has(name, {"_LDS_"}),
                      .has_index = has(name, {"IDXEN", "BOTHEN", "ADDR64"}),
                      .rearranges = has(name, {"D16", "_TR"})};
}

MemoryAccess access_of(const Operation& operation, int generation) {
  MemoryAccess access = *operation.opcode->memory;
  const auto fields =
      static_cast<std::uint8_t>(operation.operands.size() - operation.fields().size());
  if (operation.unit() == ExecutionUnit::lds)
    locate_in_ds(operation, fields, access);
  else if (operation.unit() == ExecutionUnit::smem)
    locate_in_smem(operation, fields, access);
  else if (access.space == AddressSpace::buffer)
    locate_in_buffer(operation, fields, generation, access);
  else if (access.space == AddressSpace::image)
    access.data = 0;
  else if (!operation.opcode->name.starts_with("TENSOR_"))
    locate_in_flat(operation, fields, generation, access);
  access.is_by_lane = is_by_lane(operation, access);
  return access;
}

}  // namespace gfxocc::machine
