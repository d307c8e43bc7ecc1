// The fields and opcodes are those of the ISA guides' "Microcode Formats" chapters.
#include "isa/word_scan.hpp"

#include <llvm/Support/Endian.h>

#include <array>
#include <tuple>

namespace gfxocc::machine {
namespace {

// By the top six bits.
constexpr unsigned vintrp = 0x32;
constexpr unsigned vimage = 0x34;
constexpr unsigned vop3_from_gfx10 = 0x35;
constexpr unsigned ds = 0x36;
constexpr unsigned flat = 0x37;
constexpr unsigned mubuf = 0x38;
constexpr unsigned vflat = 0x3b;
// By the top seven.
constexpr unsigned vopc = 0x3e;
// By the top nine.
constexpr unsigned sop1 = 0x17d;
constexpr unsigned sopc = 0x17e;
constexpr unsigned sopp = 0x17f;
// By the top four.
constexpr unsigned sopk = 0xb;

constexpr unsigned literal = 0xff;

struct Word {
  Word(std::string_view code, std::size_t at)
      : value(llvm::support::endian::read32le(code.data() + at)) {}

  [[nodiscard]] unsigned bits(int high, int low) const {
    return value << (31 - high) >> (31 - high + low);
  }
  [[nodiscard]] bool bit(int at) const { return bits(at, at) != 0; }

  std::uint32_t value;
};

/// The swizzle and the permutes are common in kernels without LDS.
bool is_lds_form_of_ds(int generation, Word word) {
  if (generation == 8 || generation == 9) {
    const unsigned opcode = word.bits(24, 17);
    return opcode < 61 || opcode > 63;
  }
  const unsigned opcode = word.bits(25, 18);
  return opcode != 53 && opcode != 178 && opcode != 179;
}

/// The words that have these values in these bits.
struct Pattern {
  std::uint32_t mask = 0;
  std::uint32_t value = 0;

  [[nodiscard]] constexpr bool fits(std::uint32_t word) const { return (word & mask) == value; }
};

/// What a listing's reader puts in the place of an instruction that it cannot assemble.
constexpr Pattern left_out{0xffff'ffff, 0xffff'ffff};

constexpr Pattern format_is(unsigned top_six_bits, std::uint32_t mask = 0,
                            std::uint32_t value = 0) {
  return {0xfc00'0000 | mask, top_six_bits << 26 | value};
}

/// `s_swappc_b64` and `s_call_b64`.
std::array<Pattern, 2> calls(int generation) {
  const auto by_generation = [&](unsigned gfx9, unsigned gfx10, unsigned later) {
    return generation < 10 ? gfx9 : (generation == 10 ? gfx10 : later);
  };
  return {{{0xff80'ff00, sop1 << 23 | by_generation(30, 33, 73) << 8},
           {0xff80'0000, sopk << 28 | by_generation(21, 22, 20) << 23}}};
}

/// Whether `confirms(place)` holds for any word that fits a pattern. A plain scan sends all of a
/// library's code through this, so stretches are first ruled out by a loop that can be vectorised.
template <std::size_t Count>
bool any_word(std::string_view code, const std::array<Pattern, Count>& patterns, auto confirms) {
  constexpr std::size_t stretch = 256;
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t read_ahead = 2048;
  const auto fits = [&](std::size_t at) {
    const Word word(code, at);
    // Compilers vectorise a sum, where they would turn an `or` into scalar logic.
    return std::apply([&](auto... each) { return ((each.fits(word.value) ? 1U : 0U) + ...); },
                      patterns);
  };
  for (std::size_t first = 0; first < code.size(); first += stretch) {
    const std::size_t words = std::min(stretch, code.size() - first) / 4;
    // The processor does not read ahead by itself into the next page.
    for (std::size_t line = 0; line < stretch; line += cache_line)
      __builtin_prefetch(code.data() + first + read_ahead + line);
    unsigned hits = 0;
    for (std::size_t word = 0; word < words; ++word) hits += fits(first + (4 * word));
    for (std::size_t word = 0; hits != 0 && word < words; ++word)
      if (fits(first + (4 * word)) != 0 && confirms(first + (4 * word))) return true;
  }
  return false;
}

/// Whether a word that starts a DS, buffer, flat or image instruction starts an access to LDS.
bool reaches_lds(int generation, Word word) {
  switch (word.bits(31, 26)) {
    case ds:
      return is_lds_form_of_ds(generation, word);
    case mubuf:  // The LDS bit, or `buffer_store_lds_dword`.
      return generation <= 10 && (word.bit(16) || word.bits(24, 18) == 61);
    case flat: {  // The LDS bit, for which gfx942 and gfx950 have opcodes.
      const unsigned opcode = word.bits(24, 18);
      return generation <= 10 &&
             (word.bit(13) ||
              (generation == 9 && ((opcode >= 38 && opcode <= 42) || opcode >= 125)));
    }
    case vflat:  // Asynchronous copies.
      return generation >= 12 && word.bits(21, 14) >= 95;
    case vimage:  // Tensors.
      return generation >= 12 && word.bits(21, 14) >= 196;
    default:
      return false;
  }
}

/// Whether the instruction before this word may take it as its literal.
bool may_be_literal(std::string_view code, std::size_t at) {
  if (at < 4) return false;
  const Word last(code, at - 4);
  const bool is_scalar = last.bits(31, 30) == 2;
  if (last.bits(8, 0) == literal ||
      (is_scalar && (last.bits(7, 0) == literal || last.bits(15, 8) == literal)))
    return true;
  // From gfx10 on, the instructions of two words can have one too.
  return at >= 8 && Word(code, at - 8).bits(31, 29) == 6 &&
         (last.bits(17, 9) == literal || last.bits(26, 18) == literal ||
          Word(code, at - 8).bits(8, 0) == literal);
}

/// The first word after this one that is no vector instruction of a single word, or else the last.
Word next_scalar(std::string_view code, std::size_t at) {
  constexpr unsigned first_source_in_next_word = 0xe9;  // DPP, SDWA and literals.
  const auto is_short_vector = [](Word word) {
    return !word.bit(31) && (word.bit(8) || word.bits(7, 0) < first_source_in_next_word);
  };
  while (at + 8 <= code.size() && is_short_vector(Word(code, at += 4))) continue;
  return {code, at};
}

/// Whether the instruction that takes this word as its literal compares with it, combines bits with
/// it, or adds it to the low half of a 64-bit value. Those are its common uses outside LDS
/// addresses.
bool is_no_summand(int generation, std::string_view code, std::size_t at) {
  const Word last(code, at - 4);
  if (generation >= 10 && at >= 8 && Word(code, at - 8).bits(31, 26) == vop3_from_gfx10 &&
      last.bits(31, 27) == 0 && (last.bits(8, 0) == literal || last.bits(17, 9) == literal))
    return Word(code, at - 8).bits(25, 16) == (generation == 10 ? 0x30f : 0x300);  // `v_add_co_u32`
  // The second word of a longer instruction could pass for one of a single word.
  const bool may_be_second_word = at >= 8 && Word(code, at - 8).bits(31, 30) == 3;
  if (generation >= 10 && may_be_second_word) return false;
  const Word next(code, std::min(at + 4, code.size() - 4));
  constexpr unsigned s_add_u32 = 0x100;
  constexpr unsigned s_addc_u32 = 0x104;
  if (last.bit(31))
    return last.bits(31, 23) == s_add_u32 && next_scalar(code, at).bits(31, 23) == s_addc_u32;
  const unsigned opcode = last.bits(30, 25);
  const unsigned v_and = generation >= 10 ? 0x1b : 0x13;  // `v_or` and `v_xor` follow it.
  if (opcode == vopc || (opcode >= v_and && opcode <= v_and + 2)) return true;
  // gfx8 has no addition without a carry, so there only the one that takes the carry tells.
  constexpr unsigned v_add_co = 0x19;
  constexpr unsigned v_addc = 0x1c;
  return generation < 10 && opcode == v_add_co && (generation == 9 || next.bits(31, 25) == v_addc);
}

/// Whether any word has it where some format has a source.
bool may_have_inline_constant(std::string_view code, std::uint32_t number) {
  const std::uint32_t source = 128 + number;
  // SDWA has a source in the second word too, and in the place of the second VGPR.
  return any_word(code,
                  std::array{Pattern{0xff, source}, Pattern{0xff << 8, source << 8},
                             Pattern{0xff << 9, source << 9}, Pattern{0x1ff << 18, source << 18}},
                  [](std::size_t) { return true; });
}

bool has_second_word_before_gfx8(Word word) {
  if (!word.bit(31)) {
    const unsigned opcode = word.bits(30, 25);
    return word.bits(8, 0) == literal || opcode == 32 || opcode == 33;  // `v_madmk`, `v_madak`
  }
  if (word.bits(31, 27) == 0x18) return word.bits(8, 0) == literal;  // SMRD
  if (word.bit(30)) return word.bits(31, 26) != vintrp;
  const unsigned format = word.bits(31, 23);
  if (format == sopp) return false;
  if (format == sop1) return word.bits(7, 0) == literal;
  if (format != sopc && word.bits(31, 28) == sopk)
    return word.bits(27, 23) == 21;  // `s_setreg_imm32`
  return word.bits(7, 0) == literal || word.bits(15, 8) == literal;
}

}  // namespace

bool may_call(const Target& target, std::string_view code) {
  const auto [swap, call] = calls(target.generation);
  return any_word(code, std::array{swap, call, left_out}, [](std::size_t) { return true; });
}

bool may_name_distances(const Target& target, std::string_view code) {
  const auto [swap, call] = calls(target.generation);
  // In every generation `s_getpc_b64` is two opcodes before `s_swappc_b64`.
  const Pattern get_pc{swap.mask, swap.value - (2 << 8)};
  return any_word(code, std::array{get_pc, call}, [](std::size_t) { return true; });
}

bool may_access_lds_or_call(const Target& target, std::string_view code) {
  const int generation = target.generation;
  const auto [swap, call] = calls(generation);
  const auto confirms = [&](std::size_t at) {
    const Word word(code, at);
    return reaches_lds(generation, word) || swap.fits(word.value) || call.fits(word.value);
  };
  if (generation > 10)
    return any_word(
        code, std::array{format_is(ds), format_is(vflat), format_is(vimage), swap, call}, confirms);
  // Most flat instructions have neither the LDS bit nor an opcode of 32 to 63, or from 96 on.
  return any_word(code,
                  std::array{format_is(ds), format_is(mubuf), format_is(flat, 1U << 13, 1U << 13),
                             format_is(flat, 1U << 23, 1U << 23), swap, call},
                  confirms);
}

bool may_add_number(const Target& target, std::string_view code, std::uint32_t number) {
  constexpr std::uint32_t largest_inline_constant = 64;
  if (number <= largest_inline_constant && may_have_inline_constant(code, number)) return true;
  const Pattern as_literal{0xffff'ffff, number};
  const Pattern in_sopk{0xf000'ffff, sopk << 28 | (number & 0xffff)};
  return any_word(code, std::array{as_literal, in_sopk}, [&](std::size_t at) {
    const Word word(code, at);
    return in_sopk.fits(word.value)
               ? word.bits(31, 23) < sop1
               : may_be_literal(code, at) && !is_no_summand(target.generation, code, at);
  });
}

bool accesses_lds_before_gfx8(std::string_view code) {
  constexpr unsigned ds_nop = 20;
  for (std::size_t at = 0; at + 4 <= code.size();) {
    const Word word(code, at);
    const unsigned format = word.bits(31, 26);
    const bool is_gds = word.bit(17);
    if (format == ds && is_lds_form_of_ds(7, word) && !is_gds && word.bits(25, 18) != ds_nop)
      return true;
    if (format == mubuf && word.bit(16)) return true;
    at += has_second_word_before_gfx8(word) ? 8 : 4;
  }
  return false;
}

}  // namespace gfxocc::machine
