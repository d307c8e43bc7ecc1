// LLVM's disassembler trusts its input, and the fuzzers cannot see into it. So this sweeps every
// opcode with random operands, and holds what is decoded to what LLVM prints and to its tables.
// GFXOCC_ROUNDS sets how often.
#include "isa/decoder.hpp"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/TargetRegistry.h>

#include <cstdlib>
#include <map>
#include <random>
#include <set>

#include "isa/names.hpp"
#include "isa/word_scan.hpp"
#include "read/listings/mnemonics.hpp"
#include "reads_and_writes.hpp"

namespace gfxocc::machine {
namespace {

using Encoding = std::array<std::uint32_t, 5>;

/// The upper half of the first word holds the opcode of nearly every encoding.
Encoding with_random_operands(std::uint32_t opcode, std::mt19937& dice) {
  // First sources that announce SDWA, DPP or a literal, and what may follow a matrix's scales.
  constexpr std::array escapes{0xf9U, 0xfaU, 0xe9U, 0xeaU, 0xfeU, 0xffU};
  constexpr std::array scaled{0xcc33U, 0xcc88U, 0xd3adU, 0xd3aeU};
  Encoding words{};
  // Few bits are set in some, since reserved ones must be 0.
  for (std::uint32_t& word : words) {
    word = dice();
    for (auto thinned = dice() % 4; thinned > 0; --thinned) word &= dice();
  }
  words[0] = opcode << 16 | (words[0] & 0xffff);
  if (dice() % 3 == 0) words[0] = (words[0] & ~0xffU) | escapes.at(dice() % escapes.size());
  if (dice() % 2 == 0) words[2] = scaled.at(dice() % scaled.size()) << 16 | (words[2] & 0xffff);
  return words;
}

/// Matrix instructions have many fields. SOP1 has its own opcode in the lower half, and from gfx12
/// on scalar and vector memory instructions have a part of theirs there.
int tries_for(const Target& target, std::uint32_t opcode) {
  const bool is_memory =
      llvm::is_contained({0xc4U, 0xd0U, 0xecU, 0xedU, 0xeeU, 0xf4U}, opcode >> 8);
  if (target.generation >= 12 && is_memory && (opcode & 0xc0) == 0) return 60;
  const bool is_matrix = opcode >> 8 == 0xcc || opcode >> 7 == 0xd380 >> 7;
  return is_matrix || opcode >> 7 == 0xbe80 >> 7 ? 200 : 1;
}

/// LLVM prints an error in the place of an illegal operand, and a tuple of TTMPs has no numbers.
bool is_legal(llvm::StringRef text) {
  return text.count("/*") == text.count("/*v") && !text.contains("ttmp");
}

void check_operands(const Operation& operation, const Printed& printed) {
  std::vector<std::pair<int, int>> registers;
  for (const Operand& each : operation.operands)
    if (each.kind == Operand::Kind::registers && each.registers.first < vcc_lo)
      registers.emplace_back(each.registers.first, each.registers.count);
  std::vector<std::pair<int, int>> expected = printed.registers;
  if (printed.mnemonic.starts_with("image_") && registers.size() == expected.size()) {
    // The disassembler forgets the status of `lwe`, and before gfx10 cannot size an address.
    if (operation.result_count != 0 && has(printed.text, {" lwe"}) &&
        !has(printed.text, {" tfe"}) &&
        (expected[0].first + expected[0].second) % max_registers_per_kind != 0)
      ++expected[0].second;
    if (operation.has_open_address)
      expected[1].second = std::max(expected[1].second, registers[1].second);
  }
  // Two are in another order, and a compressed export prints each source twice.
  if (starts(printed.mnemonic, {"v_dual", "image_bvh", "exp"})) {
    EXPECT_EQ(std::set(registers.begin(), registers.end()),
              std::set(expected.begin(), expected.end()));
  } else {
    EXPECT_EQ(registers, expected);
  }
}

/// LLVM's printer has its own table of the field that each operand takes its bank from.
void check_banks(Decoder& decoder, std::string_view code) {
  for (const VgprBanks banks : {0b11'10'01'00, 0b00'01'10'11}) {
    const std::string text = decoder.text(code, banks);
    SCOPED_TRACE(text);
    const Operation& operation = decoder.decode(code, banks);
    // It gives up on a tuple that leaves its bank.
    const auto leaves_its_bank = [](const Operand& each) {
      return each.registers.first % max_registers_per_kind + each.registers.count >=
             max_registers_per_kind;
    };
    if (std::ranges::none_of(operation.operands, leaves_its_bank))
      check_operands(operation, Printed(text, first_agpr));
  }
}

void check_access(const Operation& operation, const Printed& printed) {
  const MemoryAccess& access = *operation.memory;
  const std::string_view mnemonic = printed.mnemonic;
  using enum AddressSpace;
  const AddressSpace space = by_prefix(mnemonic,
                                       {{"ds_ordered", gds},
                                        {"ds_", lds},
                                        {"lds_", lds},
                                        {"flat_", flat},
                                        {"image_", image},
                                        {"scratch_", scratch},
                                        {"s_scratch_", scratch},
                                        {"buffer_", buffer},
                                        {"tbuffer_", buffer},
                                        {"s_buffer_", buffer}},
                                       global);
  EXPECT_EQ(access.space, printed.text.ends_with(" gds") ? gds : space);
  if (space == image || has(printed.text, {"/*", "tensor_"})) return;
  EXPECT_EQ(access.data_in_lds, has(printed.text, {"_lds", " lds"}));

  const bool has_two = has(mnemonic, {"_2addr", "read2", "write2", "xchg2"});
  EXPECT_EQ(access.addresses, has_two ? 2 : 1);
  if (has_two) {
    const int step =
        (mnemonic.ends_with("b64") ? 8 : 4) * (has(mnemonic, {"st64", "stride64"}) ? 64 : 1);
    EXPECT_EQ(access.offsets[0], printed.number_after("offset0:") * step);
    EXPECT_EQ(access.offsets[1], printed.number_after("offset1:") * step);
  } else if (printed.text.contains("offset:") || !mnemonic.starts_with("s_")) {
    EXPECT_EQ(access.offsets[0], printed.number_after("offset:"));
  } else if (!has(printed.text, {"0x"})) {
    EXPECT_EQ(access.offsets[0], 0);
  }

  const RegisterRange data = operation.operand(access.data).registers;
  if (data.count != 0 && data.end() % max_registers_per_kind != 0 && access.width != 0 &&
      !printed.text.contains("tfe")) {
    // A compare-and-swap that is not DS sends both its values in one operand.
    const bool is_double = access.kind == AccessKind::load ? has_two : has(mnemonic, {"cmpswap"});
    EXPECT_EQ(data.count, ceil_div(int{access.width}, 4) * (is_double ? 2 : 1));
  }
  EXPECT_EQ(access.width == 1,
            has(mnemonic, {"byte", "_u8", "_i8", "_b8"}) && !has(mnemonic, {"_tr"}));
  EXPECT_EQ(access.width == 2,
            has(mnemonic, {"short", "_u16", "_i16", "_b16"}) && !has(mnemonic, {"_tr"}));

  // Every register has one part to play.
  std::set<std::size_t> parts{access.data, access.vector_address, access.scalar_base,
                              access.scalar_offset};
  if (access.has_vector_address()) {
    EXPECT_TRUE(operation.operand(access.vector_address).registers.is_vector());
  }
  EXPECT_FALSE(operation.operand(access.scalar_base).registers.is_vector());
  EXPECT_FALSE(operation.operand(access.scalar_offset).registers.is_vector());
  if (has(mnemonic, {"ds_", "async"})) return;  // These have more data, or an address in LDS.
  for (std::size_t at = operation.result_count; at < operation.operands.size(); ++at)
    EXPECT_NE(parts.contains(at), operation.operands[at].is_field()) << at;
}

/// The tables of LLVM do not tell these scalar instructions apart.
void check_unit(const Operation& operation, const Printed& printed) {
  const std::string_view mnemonic = printed.mnemonic;
  const bool is_nop = starts(
      mnemonic, {"s_nop", "v_nop", "s_code_end", "s_delay_alu", "s_wait_alu", "s_waitcnt_depctr"});
  EXPECT_EQ(operation.unit() == ExecutionUnit::nop, is_nop);
  EXPECT_EQ(operation.unit() == ExecutionUnit::wait, !is_nop && mnemonic.starts_with("s_wait"));
  EXPECT_EQ(operation.unit() == ExecutionUnit::barrier,
            mnemonic.starts_with("s_") && has(mnemonic, {"barrier"}));
}

const Tables& tables() {
  static const Tables tables;
  return tables;
}

void check_registers(Decoder& decoder, std::string_view code, const Operation& operation,
                     const Printed& printed) {
  check_operands(operation, printed);
  ReadsAndWrites(operation, printed, tables()).check();
  if (decoder.has_vgpr_banks()) check_banks(decoder, code);
}

class EveryOpcode : public testing::TestWithParam<const char*> {};

TEST_P(EveryOpcode, IsPrintedAsItIsDecoded) {
  const char* asked = std::getenv("GFXOCC_ROUNDS");
  const long rounds = asked != nullptr ? std::strtol(asked, nullptr, 10) : 1;
  const Target& target = *find_target(GetParam());
  std::mt19937 dice(1);
  for (long round = 0; round < rounds; ++round) {
    Decoder decoder(
        target, offers_wave_size(target, 64) && round % 2 == 1 ? 64 : default_wave_size(target));
    std::map<const Opcode*, int> seen;
    for (std::uint32_t opcode = 0; opcode <= 0xffff; ++opcode) {
      for (int left = tries_for(target, opcode); left > 0; --left) {
        const Encoding words = with_random_operands(opcode, dice);
        const std::string_view code(reinterpret_cast<const char*>(words.data()), sizeof words);
        const Operation& operation = decoder.decode(code);
        const std::string text = decoder.text(code);
        ASSERT_EQ(operation.kind() == OpcodeClass::undecoded, text.starts_with(".long"))
            << testing::PrintToString(words);
        // Interpolation's loads, which the filter leaves out, are for graphics alone.
        const bool is_in_lds = operation.memory && operation.memory->is_in_lds();
        if (operation.flow == Flow::call ||
            (is_in_lds && !has(text, {"param_load", "direct_load"}))) {
          EXPECT_TRUE(may_access_lds_or_call(target, code.substr(0, 4))) << text;
        }
        if (text.starts_with(".long") || ++seen[operation.opcode] > 4) continue;
        SCOPED_TRACE(std::string(operation.opcode->name) + ": " + text);
        const Printed printed(text, decoder.has_vgpr_banks() ? first_agpr : max_registers_per_kind);
        EXPECT_EQ(accesses_lds(text), is_in_lds);
        check_unit(operation, printed);
        if (is_legal(text)) check_registers(decoder, code, operation, printed);
        if (operation.memory) check_access(operation, printed);
      }
    }
  }
}

// In a source's field 255 announces a literal, but in the literal itself it is a number.
TEST_P(EveryOpcode, TakesAConstantOf255LikeAnyOther) {
  const Target& target = *find_target(GetParam());
  Decoder decoder(target, default_wave_size(target));
  for (std::uint32_t opcode = 0; opcode < 0x3e; ++opcode) {
    const auto opcode_with = [&](std::uint32_t constant) {
      const Encoding words{opcode << 25 | 0x20501, constant};
      const std::string_view code(reinterpret_cast<const char*>(words.data()), sizeof words);
      const std::string text = decoder.text(code);
      EXPECT_FALSE(has(text, {"0x100ff"})) << text;
      return std::pair(decoder.decode(code).opcode, text.substr(0, text.find(' ')));
    };
    EXPECT_EQ(opcode_with(0xff), opcode_with(0x3c01)) << opcode;
  }
}

INSTANTIATE_TEST_SUITE_P(Decoder, EveryOpcode,
                         testing::Values("gfx803", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950",
                                         "gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201",
                                         "gfx1250"));

/// By the bits of `TSFlags` that name an opcode's encoding, as LLVM 22 numbers them.
std::set<ExecutionUnit> units_of_encoding(std::uint64_t flags, std::string_view name) {
  using enum ExecutionUnit;
  const auto any = [flags](std::initializer_list<int> bits) {
    return std::ranges::any_of(bits, [&](int bit) { return (flags >> bit & 1) != 0; });
  };
  if (any({17, 18, 20, 21, 22, 24, 38})) return {vmem};
  if (any({19})) return {smem};
  if (any({23})) return {exports};
  if (any({25, 28})) return {lds};
  if (any({59, 63})) return {matrix};
  if (any({54})) return {name.starts_with("V_ACCVGPR") ? valu : matrix};
  if (has(name, {"_LD_SCALE"})) return {matrix};
  if (any({1})) return {name.starts_with("V_NOP") ? nop : valu};
  if (any({6})) return {branch, wait, barrier, nop, other};  // SOPP
  return {salu, branch, wait, barrier, other};
}

TEST(Opcodes, AgreeWithLlvmsTables) {
  const Decoder registers_the_target(*find_target("gfx942"), 64);
  std::string error;
  const std::unique_ptr<llvm::MCInstrInfo> table(
      llvm::TargetRegistry::lookupTarget(llvm::Triple("amdgcn-amd-amdhsa"), error)
          ->createMCInstrInfo());
  for (unsigned number = 0; number < table->getNumOpcodes(); ++number) {
    const llvm::MCInstrDesc& facts = table->get(number);
    const std::string_view name = table->getName(number);
    if (facts.isPseudo() || name == "V_ILLEGAL") continue;
    const Opcode opcode = classify_opcode(name);
    EXPECT_TRUE(units_of_encoding(facts.TSFlags, name).contains(opcode.unit)) << name;
    if (facts.isBranch() || facts.isCall()) {
      EXPECT_EQ(opcode.unit, ExecutionUnit::branch) << name;
    }
    // LLVM keeps these in order by saying that they touch memory.
    if (has(name, {"PREFETCH", "S_WAIT", "S_WAKEUP", "EXP_", "_GWS_", "_GS_REG", "TENSOR_SAVE",
                   "TENSOR_STOP"}) ||
        name.starts_with("V_")) {
      EXPECT_FALSE(opcode.memory) << name;
      continue;
    }
    const auto& access = opcode.memory;
    EXPECT_EQ(facts.mayLoad(), access && (access->kind != AccessKind::store || access->data_in_lds))
        << name;
    if (name.starts_with("IMAGE_SAMPLE")) continue;  // Those without a result "store".
    EXPECT_EQ(facts.mayStore(), access && (access->kind != AccessKind::load || access->data_in_lds))
        << name;
  }
}

TEST(Operands, KeepTheirModifiersConstantsAndSpecialRegisters) {
  Decoder decoder(*find_target("gfx1250"), 32);
  const auto decode = [&](const Encoding& words, std::string_view text) {
    const std::string_view code(reinterpret_cast<const char*>(words.data()), sizeof words);
    EXPECT_EQ(decoder.text(code), text);
    return decoder.decode(code);
  };
  using enum Operand::Kind;
  const Operation add = decode({0xd5030200, 0x2000eb01}, "v_add_f32_e64 v0, -v1, |ttmp9|");
  EXPECT_EQ(add.source(0).modifiers, Operand::neg);
  EXPECT_EQ(add.source(1).modifiers, Operand::abs);
  EXPECT_EQ(std::pair(add.source(1).kind, add.source(1).number), std::pair(ttmp, 9));

  const Operand wide =
      decode({0x500004fe, 0x23456789, 0x1}, "v_add_nc_u64_e32 v[0:1], 0x123456789, v[2:3]")
          .source(0);
  EXPECT_EQ(std::tuple(wide.kind, wide.upper, wide.number), std::tuple(constant, 1, 0x23456789));

  const Operand factor = decode({0x58000501, 0x1234}, "v_fmamk_f32 v0, v1, 0x1234, v2").source(1);
  EXPECT_EQ(std::pair(factor.kind, factor.number), std::pair(constant, 0x1234));

  const Operation scalar = decode({0x8b7d7c7f}, "s_and_b32 m0, exec_hi, null");
  EXPECT_EQ(scalar.operand(0).kind, m0);
  EXPECT_EQ(std::pair(scalar.source(0).kind, scalar.source(0).number), std::pair(exec, 1));
  EXPECT_EQ(scalar.source(1).kind, null);

  std::vector<int> dual;
  for (const Operand& each :
       decode({0xca000101, 0x20f06}, "v_dual_mov_b32 v0, v1 :: v_dual_fmac_f32 v3, v6, v7")
           .operands)
    dual.push_back(each.registers.first);
  EXPECT_EQ(dual, (std::vector{0, 3, 1, 6, 7}));
}

}  // namespace
}  // namespace gfxocc::machine
