// A stride that is set at run time multiplies what differs between lanes by what is unknown. Such
// a value is kept as a sum of products, each of a number for every lane and a uniform factor. For
// a wave of two rows of 32 work-items:
//
//     out + 4 * (x * h + y)  =  (0, 0, ... 4, 4, ...) + uniform  +  (0, 4, ... 0, 4, ...) * h
//                               `---------- the sum -----------'    `----- a product -------'
//
// Lanes with the same coefficients form a row: their distances are known, whatever the factors.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <optional>
#include <vector>

#include "analysis/memory/lanes/masks.hpp"
#include "analysis/memory/lanes/term.hpp"

namespace gfxocc::machine {

/// Triton and Composable Kernel mask a lane of a buffer access by giving it this offset.
inline constexpr Word masked_offset = 0x8000'0000;

struct Product {
  const Word* coefficients = nullptr;  ///< They are not the same in all active lanes.
  Uniform factor;
};

struct Polynomial {
  Term sum;  ///< It has one case, and no unknown bits.
  std::array<Product, budget::products> storage{};
  std::size_t count = 0;
  // The other lanes have `masked_offset`, plus whatever has been added to it.
  LaneBits sure = ~LaneBits{0};
  LaneBits possible = ~LaneBits{0};

  /// In the order of their factors' names.
  [[nodiscard]] llvm::ArrayRef<Product> products() const { return {storage.data(), count}; }
  [[nodiscard]] bool is_masked() const { return ~sure != 0; }
};

/// The term without its products, if it is a polynomial.
inline Term sum_in(const Term& term) {
  return term.polynomial != nullptr ? term.polynomial->sum : term;
}

/// Modulo 2^64, by Newton's method. An odd number is its own inverse in 3 bits, and each step
/// doubles them.
constexpr std::uint64_t inverse_of_odd(std::uint64_t number) {
  std::uint64_t inverse = number;
  for (int bits = 3; bits < 64; bits *= 2) inverse *= 2 - number * inverse;
  return inverse;
}

/// A product of the kernel's arguments, each given by its offset in the kernarg segment.
using Monomial = llvm::SmallVector<int, 3>;

/// Tells from a uniform's name that it is a constant times some of the kernel's arguments.
class Symbols {
 public:
  struct Factors {
    std::int32_t constant = 1;
    std::uint64_t name = 0;  ///< Of the monomial.
    Monomial monomial;
  };

  /// The name must be odd.
  void declare(std::uint64_t name, Monomial monomial);
  void declare_product(std::uint64_t left, std::uint64_t right);
  [[nodiscard]] std::optional<Factors> factorise(std::uint64_t name) const;

 private:
  struct Entry {
    std::uint64_t name;
    std::uint64_t inverse;
    Monomial monomial;
  };
  std::vector<Entry> entries_;
};

}  // namespace gfxocc::machine
