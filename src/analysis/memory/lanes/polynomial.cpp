// Arithmetic on polynomials, which polynomial.hpp explains. Only sums and products pass through
// them, and that is all that a compiler makes of `a[row * ld + column]`.
#include "analysis/memory/lanes/polynomial.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/lanes/algebra.hpp"

namespace gfxocc::machine {
namespace {

Term coefficients_of(const Product& product) {
  Term term;
  term.lanes = product.coefficients;
  return term;
}

Term numbers_of(Term term) {
  term.uniform = {};
  return term;
}

Polynomial as_polynomial(const Term& term) {
  return term.polynomial != nullptr ? *term.polynomial : Polynomial{term};
}

}  // namespace

void Symbols::declare(std::uint64_t name, Monomial monomial) {
  if (entries_.size() == budget::named_factors ||
      llvm::any_of(entries_, [&](const Entry& each) { return each.name == name; }))
    return;
  entries_.push_back({name, inverse_of_odd(name), std::move(monomial)});
}

void Symbols::declare_product(std::uint64_t left, std::uint64_t right) {
  constexpr std::size_t highest_degree = 8;
  std::optional<Factors> a = factorise(left);
  const std::optional<Factors> b = a ? factorise(right) : std::nullopt;
  if (!b || a->monomial.size() + b->monomial.size() > highest_degree) return;
  a->monomial.append(b->monomial);
  llvm::sort(a->monomial);
  declare(a->name * b->name, std::move(a->monomial));
}

/// The quotient of unrelated names is a random number of 64 bits, and so is not a small one.
std::optional<Symbols::Factors> Symbols::factorise(std::uint64_t name) const {
  constexpr std::int64_t largest_constant = 1 << 24;
  for (const Entry& each : entries_)
    if (const auto quotient = static_cast<std::int64_t>(name * each.inverse);
        quotient >= -largest_constant && quotient <= largest_constant)
      return Factors{static_cast<std::int32_t>(quotient), each.name, each.monomial};
  return std::nullopt;
}

Term Algebra::term_of(const Polynomial& polynomial) {
  if (polynomial.count == 0 && !polynomial.is_masked()) return polynomial.sum;
  Term term =
      unknown(polynomial.is_masked() ? Uncertainty::divergent : Uncertainty::runtime_stride);
  budget_.spend(1);
  if (polynomial.sum.is_sum())
    term.polynomial = new (arena_.Allocate<Polynomial>()) Polynomial(polynomial);
  return term;
}

Term Algebra::with_sum(const Term& term, const Term& sum) {
  Polynomial polynomial = as_polynomial(term);
  polynomial.sum = sum;
  return term_of(polynomial);
}

bool Algebra::differ_only_in_sum(LaneBits lanes, const Term& left, const Term& right) const {
  if (left.polynomial == nullptr || right.polynomial == nullptr)
    return left.polynomial == right.polynomial;
  const Polynomial& a = *left.polynomial;
  const Polynomial& b = *right.polynomial;
  return a.sure == b.sure && a.possible == b.possible &&
         std::ranges::equal(a.products(), b.products(), [&](const Product& x, const Product& y) {
           return x.factor.name == y.factor.name &&
                  agreeing(lanes, coefficients_of(x), coefficients_of(y)) == lanes;
         });
}

Term Algebra::masked(const Term& term, Outcome kept) {
  if (term.polynomial == nullptr && !term.is_sum())
    return opaque(Uncertainty::divergent, {term, unknown(Uncertainty::divergent)});
  Polynomial polynomial = as_polynomial(term);
  polynomial.sure &= kept.sure;
  polynomial.possible &= kept.possible;
  return term_of(polynomial);
}

Term Algebra::unmasked(const Term& term) {
  Polynomial polynomial = *term.polynomial;
  polynomial.sure = polynomial.possible = ~LaneBits{0};
  return term_of(polynomial);
}

Term Algebra::scaled(const Term& numbers, Uniform factor) {
  if (!factor) return {};
  Term coefficients = as_uniform(numbers);
  Term result;
  if (coefficients.is_uniform()) {
    result.uniform = product_of(factor, coefficients.number);
    return result;
  }
  // A factor that has few values, such as a flag, is no pitch of a matrix.
  result.uniform = factor;
  if (const std::optional<Term> cases = enumerated(result, all_bits))
    return map([](Word a, Word b, Word) { return a * b; }, coefficients, *cases);

  // `x * (4 * h)` and `(4 * x) * h` must come out the same.
  if (const auto factors = symbols.factorise(factor.name); factors && factors->constant != 1) {
    coefficients = multiply(coefficients, factors->constant);
    factor = {.name = factors->name, .bits = all_bits, .wave_zeros = Uniform::in_all_waves};
  }
  return term_of({.storage = {{{coefficients.lanes, factor}}}, .count = 1});
}

Term Algebra::add_polynomials(const Term& left, const Term& right) {
  const Polynomial a = as_polynomial(left);
  const Polynomial b = as_polynomial(right);
  // Twice the masked offset is no offset at all.
  if (!a.sum.is_sum() || !b.sum.is_sum() || (a.is_masked() && b.is_masked()))
    return opaque(Uncertainty::runtime_stride, {left, right});
  llvm::SmallVector<Product, 2 * budget::products> all(a.products());
  llvm::append_range(all, b.products());
  llvm::sort(all, [](auto& x, auto& y) { return x.factor.name < y.factor.name; });

  Polynomial result{
      .sum = add(a.sum, b.sum), .sure = a.sure & b.sure, .possible = a.possible & b.possible};
  for (std::size_t at = 0; at < all.size(); ++at) {
    const Uniform factor = all[at].factor;
    Term coefficients = coefficients_of(all[at]);
    if (at + 1 < all.size() && all[at + 1].factor.name == factor.name)
      coefficients = as_uniform(add(coefficients, coefficients_of(all[++at])));
    if (coefficients.is_uniform())
      result.sum = add(result.sum, scaled(coefficients, factor));
    else if (result.count < budget::products)
      result.storage.at(result.count++) = {coefficients.lanes, factor};
    else
      return unknown(Uncertainty::runtime_stride);
  }
  return term_of(result);
}

/// (a + u + P)(b + v) = ab + av + bu + uv + Pb + Pv, for numbers a and b, uniforms u and v, and
/// products P.
Term Algebra::multiply_polynomials(const Term& left, const Term& right) {
  if (left.polynomial == nullptr && right.polynomial != nullptr)
    return multiply_polynomials(right, left);
  const Polynomial first = as_polynomial(left);
  if (!first.sum.is_sum() || !right.is_sum() || first.is_masked())
    return opaque(Uncertainty::runtime_stride, {left, right});
  const Term a = numbers_of(first.sum);
  const Term b = numbers_of(right);
  const Uniform u = first.sum.uniform;
  const Uniform v = right.uniform;
  Term result = multiply(a, b);
  result.uniform = product_of(u, v);
  result = add(add(result, scaled(a, v)), scaled(b, u));
  for (const Product& product : first.products()) {
    const Term coefficients = coefficients_of(product);
    result = add(result, scaled(multiply(coefficients, b), product.factor));
    result = add(result, scaled(coefficients, product_of(product.factor, v)));
  }
  return result;
}

/// The compiler writes `or` for an addition that cannot carry.
Term Algebra::bitwise_of_polynomial(Bitwise kind, const Term& term, const Term& other) {
  const Polynomial& polynomial = *term.polynomial;
  int zeros = 32;
  for (const Product& product : polynomial.products())
    zeros = std::min(zeros, std::countr_zero(known_bits_of(coefficients_of(product)).any) +
                                product.factor.zeros());
  if (kind == Bitwise::bit_or && polynomial.count == 0 && polynomial.sum.is_constant(0))
    return add(term, other);
  if (kind != Bitwise::bit_and && other.is_sum() &&
      (possible_bits(other) & ~bits_below(zeros)) == 0)
    return with_sum(term, bitwise(kind, polynomial.sum, other));
  return opaque(Uncertainty::runtime_stride, {term, other});
}

}  // namespace gfxocc::machine
