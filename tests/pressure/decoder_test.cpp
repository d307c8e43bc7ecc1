// LLVM's disassembler trusts its input, and the fuzzers cannot see into it. So this sweeps every
// opcode with random operands. GFXOCC_ROUNDS sets how often.
#include "pressure/decoder.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

namespace gfxocc::pressure {
namespace {

using Words = std::array<std::uint32_t, 5>;

/// The upper half of the first word holds the opcode of nearly every encoding.
Words with_random_operands(std::uint32_t opcode, std::mt19937& dice) {
  // First sources that announce SDWA, DPP or a literal, and what may follow a matrix's scales.
  constexpr std::array escapes{0xf9U, 0xfaU, 0xe9U, 0xeaU, 0xfeU, 0xffU};
  constexpr std::array scaled{0xcc33U, 0xcc88U, 0xd3adU, 0xd3aeU};
  Words words{};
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

/// Matrix instructions have many fields, and SOP1 has its own opcode in the lower half.
int tries_for(std::uint32_t opcode) {
  const bool is_matrix = opcode >> 8 == 0xcc || opcode >> 7 == 0xd380 >> 7;
  return is_matrix || opcode >> 7 == 0xbe80 >> 7 ? 200 : 1;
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
    for (std::uint32_t opcode = 0; opcode <= 0xffff; ++opcode) {
      for (int left = tries_for(opcode); left > 0; --left) {
        const Words words = with_random_operands(opcode, dice);
        const std::string_view code(reinterpret_cast<const char*>(words.data()), sizeof words);
        ASSERT_EQ(decoder.decode(code).role == Role::undecoded,
                  decoder.text(code).starts_with(".long"))
            << testing::PrintToString(words);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Decoder, EveryOpcode,
                         testing::Values("gfx803", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950",
                                         "gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201",
                                         "gfx1250"));

}  // namespace
}  // namespace gfxocc::pressure
