#include "isa/meaning.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "isa/names.hpp"

namespace gfxocc::machine {
namespace {

struct FormulaRow {
  Formula formula = Formula::none;
  int sources = 2;
  llvm::StringRef stems;
};

// clang-format off
constexpr auto formula_rows = [] {
  using enum Formula;
  return std::to_array<FormulaRow>({
      {move, 1, "MOV_B32 MOV_B16 ACCVGPR_READ_B32 ACCVGPR_WRITE_B32 ACCVGPR_MOV_B32"},
      {add, 2, "ADD_U32 ADD_I32 ADD_U16 ADD_I16 ADDK_I32"}, {add3, 3, "ADD3_U32"},
      {subtract, 2, "SUB_U32 SUB_I32 SUB_U16 SUB_I16"}, {subtract_reversed, 2, "SUBREV_U32 SUBREV_U16"},
      {multiply, 2, "MUL_LO_U32 MUL_I32 MUL_LO_U16 MULK_I32"}, {multiply_high, 2, "MUL_HI_U32 MUL_HI_I32"},
      {multiply_24, 2, "MUL_U32_U24 MUL_I32_I24"}, {multiply_24_high, 2, "MUL_HI_U32_U24 MUL_HI_I32_I24"},
      {multiply_add, 3, "MAD_U32 MAD_U16 MAD_I16 MAD_LEGACY_U16 MAD_LEGACY_I16 MAD_U32_U16 MAD_I32_I16"},
      {multiply_add_24, 3, "MAD_U32_U24 MAD_I32_I24"},
      {shift_left, 2, "LSHL_B32"}, {shift_left_reversed, 2, "LSHLREV_B32 LSHLREV_B16"},
      {shift_right, 2, "LSHR_B32 ASHR_I32"}, {shift_right_reversed, 2, "LSHRREV_B32 ASHRREV_I32 LSHRREV_B16 ASHRREV_I16"},
      {shift_add, 3, "LSHL_ADD_U32"}, {add_shift, 3, "ADD_LSHL_U32"}, {shift_or, 3, "LSHL_OR_B32"},
      {shift_1_add, 2, "LSHL1_ADD_U32"}, {shift_2_add, 2, "LSHL2_ADD_U32"},
      {shift_3_add, 2, "LSHL3_ADD_U32"}, {shift_4_add, 2, "LSHL4_ADD_U32"},
      {bit_and, 2, "AND_B32 AND_B16"}, {bit_or, 2, "OR_B32 OR_B16"}, {bit_xor, 2, "XOR_B32 XOR_B16"},
      {bit_xnor, 2, "XNOR_B32"}, {bit_not, 1, "NOT_B32 NOT_B16"},
      {and_or, 3, "AND_OR_B32"}, {or3, 3, "OR3_B32"}, {xor3, 3, "XOR3_B32"}, {xor_add, 3, "XAD_U32"},
      {field_insert, 3, "BFI_B32"}, {field_mask, 2, "BFM_B32"}, {field_extract, 3, "BFE_U32 BFE_I32"},
      {packed_field_extract, 2, "S_BFE_U32 S_BFE_I32"}, {align_bits, 3, "ALIGNBIT_B32"}, {permute_bytes, 3, "PERM_B32"},
      {sign_extend_8, 1, "SEXT_I32_I8"}, {sign_extend_16, 1, "SEXT_I32_I16 CVT_I32_I16"},
      {zero_extend_16, 1, "CVT_U32_U16"}, {pack_low_halves, 2, "PACK_LL_B32_B16"},
      {min, 2, "MIN_U32 MIN_U16 MIN_I32 MIN_I16"}, {max, 2, "MAX_U32 MAX_U16 MAX_I32 MAX_I16"},
      {min3, 3, "MIN3_U32 MIN3_I32"}, {max3, 3, "MAX3_U32 MAX3_I32"}, {median, 3, "MED3_U32 MED3_I32"},
      {count_bits, 1, "BCNT1_I32_B32"}, {count_bits_add, 2, "BCNT_U32_B32"}, {reverse_bits, 1, "BFREV_B32 BREV_B32"},
      {leading_zeros, 1, "FFBH_U32 CLZ_I32_U32 FLBIT_I32_B32"}, {trailing_zeros, 1, "FFBL_B32 CTZ_I32_B32 FF1_I32_B32"},
      {absolute, 1, "ABS_I32"}, {to_float, 1, "CVT_F32_U32"}, {from_float, 1, "CVT_U32_F32"},
      {reciprocal, 1, "RCP_IFLAG_F32"}, {multiply_float, 2, "MUL_F32"},
  });
}();
// clang-format on

void find_formula(llvm::StringRef stem, Meaning& meaning) {
  static const llvm::StringMap<FormulaRow> by_stem = [] {
    llvm::StringMap<FormulaRow> rows;
    for (const FormulaRow& row : formula_rows)
      for (const llvm::StringRef each : llvm::split(row.stems, ' ')) rows[each] = row;
    return rows;
  }();
  const FormulaRow row = by_stem.lookup(stem);
  meaning.formula = row.formula;
  meaning.sources = row.sources;
}

/// `ADD_U16` from `ADD_NC_U16_t16_e64_gfx11`. Some of LLVM's names have the opcode twice.
std::string stem_of(llvm::StringRef name) {
  for (const char* twice : {"16V_", "32V_"})
    if (const std::size_t at = name.find(twice); at != name.npos) name = name.take_front(at + 2);
  std::string stem = name.take_until(llvm::isLower).rtrim('_').str();
  if (const std::size_t at = stem.find("_NC_"); at != stem.npos) stem.erase(at, 3);
  return stem;
}

std::optional<unsigned> relation_of(std::string_view stem) {
  if (!has(stem, {"_U16", "_I16", "_U32", "_I32", "_U64", "_I64"})) return std::nullopt;
  return by_prefix<std::optional<unsigned>>(stem.substr(stem.find('_') + 1),
                                            {{"LT_", less},
                                             {"EQ_", equal},
                                             {"GT_", greater},
                                             {"LE_", less | equal},
                                             {"GE_", greater | equal},
                                             {"NE_", less | greater},
                                             {"LG_", less | greater}},
                                            std::nullopt);
}

FloatStep float_step_of(std::string_view stem) {
  using enum FloatStep;
  if (!has(stem, {"_F32", "_F64"})) return none;
  if (stem.starts_with("S_RCP_")) return reciprocal;
  return by_prefix(stem,
                   {{"ADD_F", add},
                    {"SUB_F", add},
                    {"SUBREV_F", add},
                    {"MIN_", min_or_max},
                    {"MAX_", min_or_max},
                    {"RCP_", reciprocal},
                    {"DIV_SCALE_", division_start},
                    {"DIV_FIXUP_", division_end},
                    {"CVT_F64_F32", float_to_double},
                    {"CVT_F32_U", from_integer},
                    {"CVT_F32_I", from_integer},
                    {"CVT_U32_F32", to_integer},
                    {"CVT_I32_F32", to_integer}},
                   other);
}

FloatMeaning float_meaning(std::string_view stem) {
  FloatMeaning meaning{float_step_of(stem)};
  if (!has(stem, {"_F64"})) return meaning;
  meaning.reads_double = !stem.starts_with("CVT_F64");
  meaning.writes_double = !meaning.reads_double || !starts(stem, {"CMP", "CVT_", "FREXP_EXP"});
  return meaning;
}

Meaning typed(std::string_view stem) {
  const llvm::StringRef type = llvm::StringRef(stem).take_back(3);
  Meaning meaning{.is_signed = type.starts_with("I"), .floats = float_meaning(stem)};
  if (type.ends_with("16") || type.ends_with("64")) meaning.bits = type.ends_with("16") ? 16 : 64;
  if (stem.starts_with("CMP")) {
    meaning.action = Action::compare;
    meaning.relation = relation_of(stem);
    meaning.writes_exec = stem.starts_with("CMPX");
  }
  return meaning;
}

Action vector_action_of(std::string_view stem, bool has_formula) {
  using enum Action;
  const Action action = by_prefix(stem,
                                  {{"CNDMASK_B", select},
                                   {"ADD_CO_", add},
                                   {"ADDC_", add},
                                   {"SUB_CO_", subtract},
                                   {"SUBB_", subtract},
                                   {"SUBREV_CO_", subtract_reversed},
                                   {"SUBBREV_", subtract_reversed},
                                   {"MOV_B64", move},
                                   {"ADD_U64", wide_add},
                                   {"SUB_U64", wide_subtract},
                                   {"LSHLREV_B64", wide_shift_left},
                                   {"LSHRREV_B64", wide_shift_right},
                                   {"ASHRREV_I64", wide_shift_right},
                                   {"LSHL_ADD_U64", wide_shift_add},
                                   {"BITOP3_", truth_table},
                                   {"MBCNT_", count_lanes},
                                   {"READFIRSTLANE_", read_first_lane},
                                   {"READLANE_", read_lane},
                                   {"WRITELANE_", write_lane},
                                   {"PK_MOV_B32", packed_move}},
                                  other);
  if (action != other) return action;
  if (starts(stem, {"MAD_"}) && has(stem, {"U64_U32", "I64_I32"})) return wide_multiply_add;
  const bool is_pure =
      starts(stem, {"CVT_F", "CVT_U", "CVT_I", "RCP_", "TRUNC_", "FLOOR_", "CEIL_", "MUL_F",
                    "ADD_F", "SUB_F", "FMA_F", "MAD_F", "FMAC_F", "MAC_F", "FMAMK_F"});
  if (is_pure) return pure;
  return has_formula ? formula : other;
}

Meaning vector_meaning(std::string_view name) {
  const std::string stem = stem_of(name);
  Meaning meaning = typed(stem);
  find_formula(stem, meaning);
  if (meaning.action != Action::compare)
    meaning.action = vector_action_of(stem, meaning.formula != Formula::none);
  if (meaning.action == Action::truth_table) meaning.sources = 3;
  meaning.is_sdwa = has(name, {"_sdwa"});
  meaning.writes_half = meaning.bits == 16 && !has(stem, {"32_"});
  meaning.keeps_other_half = has(stem, {"MAD_", "BITOP3", "ADD_I16", "SUB_I16"});
  meaning.takes_carry = has(stem, {"_CI_", "ADDC_", "SUBB"});
  meaning.is_high = stem.starts_with("MBCNT_HI");
  // Sources come from other lanes, or from a half that is not in the operands.
  if (has(name, {"_dpp"}) || (meaning.bits != 16 && has(name, {"_t16"}))) {
    meaning.relation.reset();
    if (meaning.action != Action::compare) meaning.action = Action::other;
  }
  return meaning;
}

Meaning scalar_meaning(std::string_view name) {
  using enum Action;
  const std::string stem = stem_of(name);
  Meaning meaning = typed(stem);
  if (meaning.action == compare) return meaning;
  meaning.table = by_prefix<unsigned>(stem,
                                      {{"AND_", a_and_b},
                                       {"OR_", 0b1110},
                                       {"XOR_", 0b0110},
                                       {"ANDN2_", a_and_not_b},
                                       {"ORN2_", 0b1101},
                                       {"ANDN1_", 0b0010},
                                       {"ORN1_", 0b1011},
                                       {"NAND_", 0b0111},
                                       {"NOR_", 0b0001},
                                       {"XNOR_", 0b1001},
                                       {"NOT_", 0b0011}},
                                      0);
  meaning.writes_exec = has(stem, {"_SAVEEXEC"});
  meaning.takes_carry = starts(stem, {"ADDC_", "SUBB_"});
  meaning.tests_result = starts(stem, {"LSHL_", "LSHR_", "ASHR_", "BFE_", "BCNT"});
  find_formula(stem.starts_with("BFE_") ? "S_" + stem : stem, meaning);
  if (meaning.bits == 16) meaning.bits = 32;
  meaning.action = by_prefix(stem,
                             {{"MOV_B", move},
                              {"MOVK_", move},
                              {"CSELECT_B", select},
                              {"ADD_U32", add},
                              {"ADDC_U32", add},
                              {"SUB_U32", subtract},
                              {"SUBB_U32", subtract},
                              {"ADD_U64", wide_add},
                              {"SUB_U64", wide_subtract},
                              {"MUL_U64", wide_multiply},
                              {"LSHL_B64", wide_shift_left},
                              {"LSHR_B64", wide_shift_right},
                              {"ASHR_I64", wide_shift_right}},
                             meaning.formula != Formula::none ? formula : other);
  if (starts(stem, {"ADDK_I32", "MULK_I32"})) meaning.action = with_immediate;
  if (meaning.table != 0 && !has(stem, {"_WREXEC"})) meaning.action = logic;
  return meaning;
}

}  // namespace

Meanings meanings_of(std::string_view name) {
  if (name.size() < 2) return {};
  if (name.starts_with("S_")) return {scalar_meaning(name.substr(2))};
  if (!name.starts_with("V_DUAL_")) return {vector_meaning(name.substr(2))};
  const auto [first, second] = llvm::StringRef(name).drop_front(7).split("_X_");
  // The longer encoding has modifiers, and operands that are not sorted out here.
  if (has(name, {"_e96", "BITOP"})) return {{.floats = float_meaning(stem_of(first))}};
  return {vector_meaning(first), vector_meaning(second)};
}

}  // namespace gfxocc::machine
