#include "pressure/opcode.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace gfxocc::pressure {
namespace {

using Words = std::initializer_list<std::string_view>;

bool starts(std::string_view name, Words prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

bool has(std::string_view name, Words words) {
  return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
}

/// The value of the first row whose prefix fits.
template <class Value>
Value by_prefix(std::string_view name,
                std::initializer_list<std::pair<std::string_view, Value>> rows, Value otherwise) {
  for (const auto& [prefix, value] : rows)
    if (name.starts_with(prefix)) return value;
  return otherwise;
}

Flow flow_of(std::string_view name) {
  return by_prefix(name,
                   {{"S_BRANCH", Flow::jump},
                    {"S_ADD_PC_I64", Flow::jump},
                    {"S_CBRANCH_EXECZ", Flow::branch_if_no_lanes},
                    {"S_CBRANCH_EXECNZ", Flow::branch_if_lanes},
                    {"S_CBRANCH_SCC", Flow::branch},
                    {"S_CBRANCH_VCC", Flow::branch},
                    {"S_CBRANCH_CDBG", Flow::branch},
                    {"S_SUBVECTOR_LOOP", Flow::branch},
                    {"S_SETPC", Flow::jump_to_register},
                    {"S_SWAPPC", Flow::call},
                    {"S_CALL", Flow::call},
                    {"S_ENDPGM", Flow::end},
                    {"S_CODE_END", Flow::end},
                    {"S_RFE", Flow::end}},
                   Flow::next);
}

Role role_of(std::string_view name) {
  if (has(name, {"_LDS_", "_dpp", "_sdwa"}) && !has(name, {"MOVREL"})) return Role::other;
  return by_prefix(name,
                   {{"S_NOP", Role::padding},
                    {"S_CODE_END", Role::padding},
                    {"S_GETPC", Role::get_pc},
                    {"S_MOV_B", Role::scalar_move},
                    {"S_MOVK", Role::scalar_move},
                    {"S_ADD_U", Role::scalar_add},
                    {"S_ADD_I", Role::scalar_add},
                    {"S_SUB_U", Role::scalar_subtract},
                    {"S_SUB_I", Role::scalar_subtract},
                    {"S_ABS_I32", Role::scalar_absolute},
                    {"S_LOAD_DWORDX2_IMM", Role::scalar_load},
                    {"S_LOAD_B64_IMM", Role::scalar_load},
                    {"V_MOV_B", Role::vector_move},
                    {"V_ACCVGPR_MOV", Role::vector_move},
                    {"V_WRITELANE", Role::write_lane},
                    {"V_READLANE", Role::read_lane},
                    {"V_ACCVGPR_WRITE", Role::write_agpr},
                    {"V_ACCVGPR_READ", Role::read_agpr},
                    {"SCRATCH_STORE", Role::scratch_store},
                    {"SCRATCH_LOAD", Role::scratch_load},
                    {"BUFFER_STORE", Role::buffer_store},
                    {"BUFFER_LOAD", Role::buffer_load},
                    {"V_MFMA", Role::matrix},
                    {"V_SMFMAC", Role::matrix},
                    {"V_MOVREL", Role::indexed},
                    {"V_SWAPREL", Role::indexed},
                    {"S_MOVREL", Role::indexed},
                    {"S_SET_GPR_IDX_ON", Role::indexing_on},
                    {"S_SET_GPR_IDX_OFF", Role::indexing_off},
                    {"S_SET_VGPR_MSB", Role::selects_vgpr_bank}},
                   Role::other);
}

/// In `V_CVT_F32_F16_e32` the last type is that of the sources.
bool has_16_bit_sources(std::string_view name) {
  if (has(name,
          {"_PK", "DOT", "MFMA", "WMMA", "DUAL", "MAD_U32", "MAD_I32", "SAD", "INTERP", "_MIX"}))
    return false;
  bool is_16_bit = false;
  for (std::size_t at = 0; (at = name.find('_', at)) != name.npos;) {
    const std::string_view type = name.substr(++at, 3);
    if (type.size() == 3 && has("FIUB", {type.substr(0, 1)}) && has("16 32 64", {type.substr(1)}))
      is_16_bit = type.ends_with("16");
  }
  return is_16_bit;
}

Quirk memory_quirk_of(std::string_view name) {
  const bool is_high = has(name, {"D16_HI"});
  if (has(name, {"_STORE_", "DS_WRITE_"})) {
    if (is_high) return Quirk::stores_high_half;
    return has(name, {"STORE_SHORT", "STORE_BYTE", "WRITE_B16", "WRITE_B8"})
               ? Quirk::stores_low_half
               : Quirk::none;
  }
  if (is_high) return Quirk::writes_high_half;
  return has(name, {"_D16"}) && !has(name, {"FORMAT"}) ? Quirk::writes_low_half : Quirk::none;
}

Quirk quirk_of(std::string_view name) {
  if (starts(name, {"GLOBAL_", "FLAT_", "SCRATCH_", "BUFFER_", "DS_"}))
    return memory_quirk_of(name);
  if (starts(name, {"V_WRITELANE", "S_CMOV"})) return Quirk::keeps_old_value;
  if (starts(name, {"S_BITSET", "V_CVT_PKACCUM"})) return Quirk::updates_result;
  if (!name.starts_with("V_")) return Quirk::none;
  if (has(name, {"_MIXLO_"})) return Quirk::writes_low_half;
  if (has(name, {"_MIXHI_"})) return Quirk::writes_high_half;
  if (has(name, {"_sdwa"})) return Quirk::sdwa;
  if (has(name, {"_dpp"}))
    return has(name, {"_dpp8", "MAC_", "DOT2C", "DOT4C", "DOT8C"}) ? Quirk::none : Quirk::dpp;
  if (name.starts_with("V_PK_MOV_B32")) return Quirk::packed_move;
  if (name.starts_with("V_PK_") && has(name, {"_F32"})) return Quirk::packed_pairs;
  if (starts(name, {"V_MAD_U64_U32", "V_MAD_I64_I32", "V_MAD_CO_U64", "V_MAD_CO_I64"}))
    return Quirk::wide_addend;
  if (name.starts_with("V_AND_B32")) return Quirk::masks_source;
  if (starts(name, {"V_LSHLREV_B32", "V_LSHL_OR_B32"})) return Quirk::shifts_source;
  return has_16_bit_sources(name) ? Quirk::half_sources : Quirk::none;
}

ExecChange exec_change_of(std::string_view name) {
  return by_prefix(name,
                   {{"S_OR_SAVEEXEC", ExecChange::opens_else},
                    {"S_ANDN2_SAVEEXEC", ExecChange::enters_else},
                    {"S_MOV_B", ExecChange::copies},
                    {"S_AND", ExecChange::narrows},
                    {"S_XOR_B", ExecChange::narrows},
                    {"S_NOT_B", ExecChange::narrows},
                    {"V_CMP", ExecChange::narrows}},
                   ExecChange::widens);
}

bool has_vector_address(std::string_view name) {
  if (name.starts_with("BUFFER_")) return !has(name, {"_OFFSET"});
  return !has(name, {"_SADDR", "_ST_"});
}

int distance_unit_of(std::string_view name, Flow flow) {
  if (name.starts_with("S_ADD_PC_I64")) return 1;
  const bool is_direct = flow != Flow::next && flow != Flow::end &&
                         flow != Flow::jump_to_register && !name.starts_with("S_SWAPPC");
  return is_direct ? 4 : 0;
}

}  // namespace

Opcode classify_opcode(std::string_view name) {
  const Flow flow = flow_of(name);
  return {.flow = flow,
          .role = role_of(name),
          .quirk = quirk_of(name),
          .exec = exec_change_of(name),
          .saves_exec = has(name, {"_SAVEEXEC"}),
          .has_vector_address = has_vector_address(name),
          .has_mixed_sources = has(name, {"_MIX"}),
          .distance_unit = distance_unit_of(name, flow)};
}

}  // namespace gfxocc::pressure
