#include "isa/opcode.hpp"

#include "isa/names.hpp"

namespace gfxocc::machine {
namespace {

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

Condition condition_of(std::string_view name) {
  return by_prefix<Condition>(name,
                              {{"S_CBRANCH_SCC0", {Condition::scc, false}},
                               {"S_CBRANCH_SCC1", {Condition::scc, true}},
                               {"S_CBRANCH_VCCZ", {Condition::vcc, false}},
                               {"S_CBRANCH_VCCNZ", {Condition::vcc, true}},
                               {"S_CBRANCH_EXECZ", {Condition::exec, false}},
                               {"S_CBRANCH_EXECNZ", {Condition::exec, true}},
                               {"S_CBRANCH_CDBG", {Condition::debug_state, true}}},
                              {});
}

OpcodeClass class_of(std::string_view name) {
  if (has(name, {"_LDS_", "_dpp", "_sdwa"}) && !has(name, {"MOVREL"})) return OpcodeClass::other;
  return by_prefix(name,
                   {{"S_GETPC", OpcodeClass::get_pc},
                    {"S_ABS_I32", OpcodeClass::scalar_absolute},
                    {"S_LOAD_DWORDX2_IMM", OpcodeClass::scalar_load},
                    {"S_LOAD_B64_IMM", OpcodeClass::scalar_load},
                    {"V_MOV_B16_t16_e64", OpcodeClass::other},  // It may have modifiers.
                    {"V_MOV_B", OpcodeClass::vector_move},
                    {"V_ACCVGPR_MOV", OpcodeClass::vector_move},
                    {"V_WRITELANE", OpcodeClass::write_lane},
                    {"V_READLANE", OpcodeClass::read_lane},
                    {"V_ACCVGPR_WRITE", OpcodeClass::write_agpr},
                    {"V_ACCVGPR_READ", OpcodeClass::read_agpr},
                    {"SCRATCH_STORE", OpcodeClass::scratch_access},
                    {"SCRATCH_LOAD", OpcodeClass::scratch_access},
                    {"BUFFER_STORE", OpcodeClass::buffer_access},
                    {"BUFFER_LOAD", OpcodeClass::buffer_access},
                    {"V_MOVRELS_", OpcodeClass::reads_indexed},
                    {"S_MOVRELS_", OpcodeClass::reads_indexed},
                    {"V_MOVREL", OpcodeClass::writes_indexed},
                    {"S_MOVREL", OpcodeClass::writes_indexed},
                    {"V_SWAPREL", OpcodeClass::swaps_indexed},
                    {"S_TRAP", OpcodeClass::trap},
                    {"S_SLEEP", OpcodeClass::sleep},
                    {"S_SET_GPR_IDX_ON", OpcodeClass::indexing_on},
                    {"S_SET_GPR_IDX_OFF", OpcodeClass::indexing_off},
                    {"S_SET_VGPR_MSB", OpcodeClass::selects_vgpr_bank}},
                   OpcodeClass::other);
}

/// In `V_CVT_F32_F16_e32` the last type is that of the sources.
bool has_16_bit_sources(std::string_view name) {
  if (has(name, {"_PK", "DOT", "MFMA", "WMMA", "DUAL", "MAD_U32", "MAD_I32", "SAD", "INTERP",
                 "_MIX", "_FP8", "_BF8"}))
    return false;
  bool is_16_bit = false;
  for (std::size_t at = 0; (at = name.find('_', at)) != name.npos;) {
    const std::string_view type = name.substr(++at, 3);
    if (type.size() == 3 && has("FIUB", {type.substr(0, 1)}) && has("16 32 64", {type.substr(1)}))
      is_16_bit = type.ends_with("16");
  }
  return is_16_bit;
}

OperandRule store_rule_of(std::string_view name) {
  if (!has(name, {"_STORE_", "DS_WRITE_"})) return OperandRule::none;
  if (has(name, {"D16_HI"})) return OperandRule::stores_high_half;
  return has(name, {"STORE_SHORT", "STORE_BYTE", "WRITE_B16", "WRITE_B8"})
             ? OperandRule::stores_low_half
             : OperandRule::none;
}

bool accumulates(std::string_view name) {
  if (name.starts_with("V_DUAL")) return false;  // Its ties say which of the two does.
  return starts(name,
                {"S_BITSET", "V_CVT_PKACCUM", "V_DOT2C", "V_DOT4C", "V_DOT8C", "V_DOT2ACC"}) ||
         has(name, {"MAC_"}) || (name.starts_with("V_INTERP_P2_F32") && !has(name, {"_inreg"}));
}

OperandRule rule_of(std::string_view name) {
  if (!name.starts_with("V_")) return store_rule_of(name);
  if (has(name, {"_sdwa"})) return OperandRule::sdwa;
  if (has(name, {"_dpp"}))
    return has(name, {"_dpp8"}) || accumulates(name) ? OperandRule::none : OperandRule::dpp;
  if (name.starts_with("V_PK_MOV_B32")) return OperandRule::packed_move;
  if (name.starts_with("V_PK_") && has(name, {"_F32"})) return OperandRule::packed_pairs;
  if (starts(name, {"V_MAD_U64_U32", "V_MAD_I64_I32", "V_MAD_CO_U64", "V_MAD_CO_I64"}))
    return OperandRule::wide_addend;
  if (name.starts_with("V_AND_B32")) return OperandRule::masks_source;
  if (starts(name, {"V_LSHLREV_B32", "V_LSHL_OR_B32"})) return OperandRule::shifts_source;
  return has_16_bit_sources(name) ? OperandRule::half_sources : OperandRule::none;
}

/// Conversions to small floats fill a register piece by piece.
ResultPart part_of_conversion(std::string_view name) {
  name.remove_prefix(name.starts_with("V_CVT_SCALEF32_") ? 15 : 6);
  if (starts(name, {"SR_FP8_", "SR_BF8_", "PK_FP4_", "SR_PK_FP4_"})) return ResultPart::some;
  return starts(name, {"PK_FP8_", "PK_BF8_", "F16_FP8", "F16_BF8", "SR_F16_", "SR_BF16_"})
             ? ResultPart::selected_half
             : ResultPart::whole;
}

ResultPart result_part_of(std::string_view name) {
  // With `tfe`, a load that faults writes only its status.
  if (starts(name, {"V_WRITELANE", "S_CMOV"}) ||
      has(name, {"_TFE", "_LOAD_BLOCK", "_MOVRELD", "_MOVRELSD", "_SWAPREL"}))
    return ResultPart::some;
  if (has(name, {"D16_HI", "_MIXHI_"})) return ResultPart::high_half;
  if (has(name, {"_MIXLO_"}) || (has(name, {"_D16"}) && !has(name, {"FORMAT"})))
    return ResultPart::low_half;
  if (name.starts_with("V_CVT_"))
    if (const ResultPart part = part_of_conversion(name); part != ResultPart::whole) return part;
  return rule_of(name) == OperandRule::half_sources || name.starts_with("V_ASHR_PK_")
             ? ResultPart::high_half_or_whole
             : ResultPart::whole;
}

LaneSource lane_source_of(std::string_view name) {
  if (has(name, {"_dpp"}) && !has(name, {"_dpp8"})) return LaneSource::dpp;
  const bool permutes = starts(name, {"V_PERMLANE16_", "V_PERMLANEX16_"}) && !has(name, {"SWAP"});
  return permutes ? LaneSource::permuted : LaneSource::own;
}

bool tie_only_preserves(std::string_view name) {
  if (has(name, {"_SWAP", "_ATOMIC_"})) return false;
  return has(name, {"_dpp", "_D16", "_MIX"}) ||
         starts(name, {"V_CVT_", "V_PERMLANE", "V_WRITELANE"});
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

ExecutionUnit unit_of(std::string_view name, Flow flow) {
  using enum ExecutionUnit;
  if (name.starts_with("V_")) {
    if (starts(name, {"V_MFMA", "V_SMFMAC", "V_WMMA", "V_SWMMAC"})) return matrix;
    return name.starts_with("V_NOP") ? nop : valu;
  }
  if (starts(name, {"DS_", "LDS_"})) return lds;
  if (name.starts_with("EXP")) return exports;
  if (!name.starts_with("S_")) return vmem;

  if (starts(name, {"S_NOP", "S_CODE_END", "S_DELAY_ALU", "S_WAITCNT_DEPCTR"})) return nop;
  if (flow != Flow::next || name.starts_with("S_CBRANCH")) return branch;
  if (name.starts_with("S_WAIT")) return wait;
  if (has(name, {"_BARRIER"})) return barrier;
  if (starts(name, {"S_LOAD", "S_STORE", "S_ATOMIC", "S_BUFFER", "S_SCRATCH", "S_DCACHE", "S_ATC",
                    "S_PREFETCH", "S_MEM", "S_GL1", "S_GET_WAVEID"}))
    return smem;
  return has(name, {"SENDMSG", "SLEEP", "SETPRIO", "SETHALT", "SETKILL", "TRAP", "TTRACE",
                    "PERFLEVEL", "ICACHE", "INST_PREFETCH", "CLAUSE", "_MODE", "VERSION", "WAKEUP",
                    "VGPR_MSB", "IDX_OFF"})
             ? other
             : salu;
}

OperandOrder order_of(std::string_view name) {
  if (name.starts_with("V_")) {
    if (has(name, {"MADMK_", "MADAK_", "FMAMK_", "FMAAK_"})) return OperandOrder::literal_between;
    return name.starts_with("V_MFMA") ? OperandOrder::same : OperandOrder::modifiers_between;
  }
  if (name.starts_with("SCRATCH_STORE") && !has(name, {"_SADDR", "_ST_"}))
    return OperandOrder::data_first;
  return has(name, {"_SADDR"}) ? OperandOrder::base_first : OperandOrder::same;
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
  return {.name = name,
          .family = name.substr(0, name.find('_', name.find('_') + 1)),
          .unit = unit_of(name, flow),
          .memory = access_of_opcode(name),
          .order = order_of(name),
          .flow = flow,
          .condition = condition_of(name),
          .meanings = meanings_of(name),
          .kind = class_of(name),
          .rule = rule_of(name),
          .exec = exec_change_of(name),
          .saves_exec = has(name, {"_SAVEEXEC"}),
          .has_mixed_sources = has(name, {"_MIX"}),
          .distance_unit = distance_unit_of(name, flow),
          .result = result_part_of(name),
          .lanes = lane_source_of(name),
          .accumulates = accumulates(name),
          .tie_only_preserves = tie_only_preserves(name)};
}

}  // namespace gfxocc::machine
