// Sets of physical registers, kept in 16-bit halves because an instruction can write one half and
// leave the other alive. A register counts when either half is in the set.
#pragma once

#include <llvm/Support/Compiler.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <type_traits>

#include "gfxocc/pressure.hpp"

namespace gfxocc::machine {

// One numbering for all files. Only gfx1250 and its kin have VGPRs above v255.
inline constexpr int first_vgpr = 0;
inline constexpr int first_agpr = 1024;
inline constexpr int first_sgpr = first_agpr + 256;
inline constexpr int vcc_lo = first_sgpr + 106;
inline constexpr int register_count = vcc_lo + 2;

enum Halves : std::uint8_t { no_half = 0, low_half = 1, high_half = 2, both_halves = 3 };

/// The registers that have a half among these, which are two bits each.
constexpr int registers_in(std::uint64_t halves) {
  return std::popcount((halves | halves >> 1) & 0x5555'5555'5555'5555);
}

/// Consecutive registers, or the same half of each.
struct RegisterRange {
  std::uint16_t first = 0;
  std::uint8_t count = 0;
  Halves halves = both_halves;

  [[nodiscard]] constexpr int end() const { return first + count; }
  [[nodiscard]] constexpr bool is_vector() const { return count != 0 && first < first_sgpr; }
  [[nodiscard]] constexpr bool is_scalar() const { return count != 0 && first >= first_sgpr; }
  [[nodiscard]] constexpr bool is_agpr() const { return is_vector() && first >= first_agpr; }
};

constexpr RegisterRange range_of(int first, int count = 1, Halves halves = both_halves) {
  return {static_cast<std::uint16_t>(first), static_cast<std::uint8_t>(count), halves};
}

/// Most code names only SGPRs and the first 256 VGPRs, which take a quarter of the words. The other
/// words are neither set nor read until a register in them is added.
class RegisterSet {
  static constexpr int per_word = 32;
  static constexpr int word_count = ceil_div(register_count, per_word);
  static constexpr int scalar_words = word_count - (first_sgpr / per_word);  ///< They come first.
  static constexpr int common_words = scalar_words + (256 / per_word);

  static constexpr int word_of(int at) {
    const auto plain = static_cast<int>(static_cast<unsigned>(at) / per_word);
    return plain + scalar_words - (at < first_sgpr ? 0 : word_count);
  }
  static constexpr unsigned shift(int at) { return 2 * (static_cast<unsigned>(at) % per_word); }

  template <class Visit>
  static constexpr void each_word(bool is_wide, Visit visit) {
    for (int word = 0; word < common_words; ++word) visit(word);
    if (!is_wide) return;
    for (int word = common_words; word < word_count; ++word) visit(word);
  }
  /// Calls `visit(word, bits)` for each word that has some of the range.
  template <class Visit>
  LLVM_ATTRIBUTE_ALWAYS_INLINE static constexpr void each_part(RegisterRange range, Visit visit) {
    const std::uint64_t halves = range.halves * std::uint64_t{0x5555'5555'5555'5555};
    for (int at = range.first; at < range.end(); at = (at | (per_word - 1)) + 1)
      visit(word_of(at), halves >> (64 - (2 * std::min(range.end() - at, per_word))) << shift(at));
  }

 public:
  // NOLINTNEXTLINE(*-member-init): see above.
  constexpr RegisterSet() {
    std::fill_n(words_.begin(), std::is_constant_evaluated() ? word_count : common_words, 0);
  }
  // NOLINTNEXTLINE(*-member-init)
  constexpr RegisterSet(const RegisterSet& other) {
    if (std::is_constant_evaluated()) words_.fill(0);
    *this = other;
  }
  // NOLINTNEXTLINE(*-self-assignment,cert-oop54-cpp): each word is copied to itself.
  constexpr RegisterSet& operator=(const RegisterSet& other) {
    is_wide_ = other.is_wide_;
    std::copy_n(other.words_.begin(), common_words, words_.begin());
    if (is_wide_) words_ = other.words_;
    return *this;
  }

  /// The registers from `first` up to `end`.
  static constexpr RegisterSet range(int first, int end) {
    RegisterSet set;
    for (int at = first; at < end; ++at) set.add(range_of(at));
    return set;
  }

  [[nodiscard]] constexpr Halves halves_of(int at) const {
    return static_cast<Halves>(word(word_of(at)) >> shift(at) & both_halves);
  }
  [[nodiscard]] constexpr bool has(int at) const { return halves_of(at) != no_half; }
  [[nodiscard]] bool overlaps(RegisterRange range) const {
    std::uint64_t shared = 0;
    each_part(range, [&](int at, std::uint64_t bits) { shared |= word(at) & bits; });
    return shared != 0;
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE constexpr void add(RegisterRange range) {
    each_part(range, [&](int at, std::uint64_t bits) { add_bits(at, bits); });
  }
  LLVM_ATTRIBUTE_ALWAYS_INLINE void remove(RegisterRange range) {
    each_part(range, [&](int at, std::uint64_t bits) {
      if (is_in_use(at)) words_[at] &= ~bits;
    });
  }
  /// Returns whether it grew.
  bool grow(const RegisterSet& more) {
    if (more.is_wide_ && !is_wide_) widen();
    std::uint64_t fresh = 0;
    each_word(more.is_wide_, [&](int word) {
      fresh |= more.words_[word] & ~words_[word];
      words_[word] |= more.words_[word];
    });
    return fresh != 0;
  }

  [[nodiscard]] bool empty() const {
    std::uint64_t any = 0;
    each_word(is_wide_, [&](int word) { any |= words_[word]; });
    return any == 0;
  }
  bool operator==(const RegisterSet& other) const {
    return (*this - other).empty() && (other - *this).empty();
  }
  RegisterSet& operator|=(const RegisterSet& other) {
    grow(other);
    return *this;
  }
  friend RegisterSet operator|(const RegisterSet& left, const RegisterSet& right) {
    RegisterSet result = left;
    result |= right;
    return result;
  }
  friend RegisterSet operator&(const RegisterSet& left, const RegisterSet& right) {
    RegisterSet result;
    result.is_wide_ = left.is_wide_ && right.is_wide_;
    each_word(result.is_wide_,
              [&](int word) { result.words_[word] = left.words_[word] & right.words_[word]; });
    return result;
  }
  friend RegisterSet operator-(const RegisterSet& left, const RegisterSet& right) {
    RegisterSet result = left;
    each_word(left.is_wide_ && right.is_wide_,
              [&](int word) { result.words_[word] &= ~right.words_[word]; });
    return result;
  }

  /// With both halves of each register.
  [[nodiscard]] RegisterSet whole() const {
    RegisterSet result = *this;
    each_word(is_wide_, [&](int word) {
      result.words_[word] = ((words_[word] | words_[word] >> 1) & 0x5555'5555'5555'5555) * 3;
    });
    return result;
  }

  /// Leaves `total_vgprs` to the caller, who knows the target.
  [[nodiscard]] Registers count() const {
    Registers counts{.vgprs = count_words(scalar_words, common_words),
                     .sgprs = count_words(0, scalar_words)};
    if (!is_wide_) return counts;
    counts.vgprs += count_words(common_words, word_of(first_agpr));
    counts.agprs = count_words(word_of(first_agpr), word_count);
    return counts;
  }

  /// The highest of each file, plus one: what a wave must be given to name them all.
  [[nodiscard]] Registers extent() const;
  /// One past the highest vector register, in the one numbering.
  [[nodiscard]] int vector_end() const;

  /// "v[0:3] v7 s[0:1] vcc_lo"
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] constexpr bool is_in_use(int at) const { return at < common_words || is_wide_; }
  [[nodiscard]] constexpr std::uint64_t word(int at) const {
    return is_in_use(at) ? words_[at] : 0;
  }
  LLVM_ATTRIBUTE_NOINLINE constexpr void widen() {
    std::fill(words_.begin() + common_words, words_.end(), 0);
    is_wide_ = true;
  }
  constexpr void add_bits(int at, std::uint64_t bits) {
    if (!is_in_use(at)) widen();
    words_[at] |= bits;
  }
  [[nodiscard]] int count_words(int first, int end) const {
    int count = 0;
    for (int word = first; word < end; ++word)
      if (words_[word] != 0) count += registers_in(words_[word]);
    return count;
  }

  bool is_wide_ = false;
  std::array<std::uint64_t, word_count> words_;
};

inline constexpr RegisterSet all_vgprs = RegisterSet::range(first_vgpr, first_agpr);
inline constexpr RegisterSet all_agprs = RegisterSet::range(first_agpr, first_sgpr);
inline constexpr RegisterSet all_sgprs = RegisterSet::range(first_sgpr, register_count);
inline constexpr RegisterSet all_registers = RegisterSet::range(0, register_count);

}  // namespace gfxocc::machine
