// Sums, products, comparisons and choices. bitwise.cpp has the rest.
#include "analysis/memory/lanes/algebra.hpp"

namespace gfxocc::machine {
namespace {

/// The bits of a multiple of 2^zeros that is at most `limit`, or has wrapped.
Word bits_of_multiples(int zeros, std::uint64_t limit) {
  return bits_below(static_cast<int>(std::bit_width(limit))) & ~bits_below(zeros);
}

}  // namespace

Word Algebra::bits_of_sum(Word left, Word right) {
  if ((left & right) == 0) return left | right;
  return bits_of_multiples(std::countr_zero(left | right), std::uint64_t{left} + right);
}

Word Algebra::possible_bits(const Term& term) const {
  return bits_of_sum(known_bits_of(term).any, term.uniform.bits) | term.unknown_bits;
}

std::uint64_t Algebra::hash_names(std::uint64_t left, std::uint64_t right) {
  for (const std::uint64_t word : {std::uint64_t{1}, right, left >> 7}) {
    left = (left + word) * 0x9e37'79b9'7f4a'7c15;
    left ^= left >> 29;
  }
  return left | 1;
}

Term Algebra::new_uniform(Word bits) {
  Term term;
  if (bits != 0) term.uniform = {new_name(), bits};
  return term;
}

Term Algebra::new_input(Word bits) {
  Term term = new_uniform(bits);
  term.uniform.wave_zeros = Uniform::in_all_waves;
  return term;
}

Term Algebra::upper_half(Cause cause) {
  Term term = unknown_term(cause);
  term.role = Role::upper_half;
  return term;
}

Term Algebra::opaque(Uncertainty why, llvm::ArrayRef<Term> inputs) {
  std::optional<Cause> cause;
  bool is_alike = true;
  bool is_in_all_waves = true;
  Pointer aperture = Pointer::none;
  for (const Term& input : inputs) {
    if (input.unknown_bits != 0) cause = cause ? worse_cause(*cause, input.cause) : input.cause;
    is_alike = is_alike && (input.is_upper_half() || as_uniform(input).is_uniform());
    is_in_all_waves = is_in_all_waves && input.uniform.is_alike_in_all_waves();
    if (input.uniform.pointer >= Pointer::maybe_lds) aperture = input.uniform.pointer;
  }
  if (!is_alike) return cause ? unknown_term(*cause) : unknown(why);
  if (!cause) return is_in_all_waves ? new_input() : new_uniform();
  // A carry does not take a flat pointer out of LDS.
  Term upper = upper_half();
  upper.uniform.pointer = aperture;
  return upper;
}

Term Algebra::as_uniform(Term term) const {
  if (term.lanes == nullptr || term.cases > 1 || active == 0) return term;
  const Word first = term.lanes[std::countr_zero(active)];
  for (LaneBits left = active; left != 0; left &= left - 1)
    if (term.lanes[std::countr_zero(left)] != first) return term;
  term.lanes = nullptr;
  term.number = first;
  return term;
}

Algebra::KnownBits Algebra::known_bits_of(const Term& term) const {
  if (term.lanes == nullptr || active == 0) return {term.number, term.number};
  KnownBits known;
  for (int start = 0; start < term.cases * wave_size; start += 32) {
    const auto lanes = static_cast<Word>(active >> (start & (wave_size - 1)));
    each_of_32(start, [&](int at, Word bit) {
      const Word idle = (lanes & bit) == 0 ? all_bits : 0;
      known.any |= term.lanes[at] & ~idle;
      known.every &= term.lanes[at] | idle;
    });
  }
  return known;
}

std::int64_t Algebra::widest_distance(const Term& term) const {
  if (term.lanes == nullptr || active == 0) return 0;
  const Word first = term.lanes[std::countr_zero(active)];
  Word reach = 0;
  for (int start = 0; start < term.cases * wave_size; start += 32) {
    const auto lanes = static_cast<Word>(active >> (start & (wave_size - 1)));
    each_of_32(start, [&](int at, Word bit) {
      const Word step = (term.lanes[at] - first) & ((lanes & bit) == 0 ? 0 : all_bits);
      reach = std::max(reach, static_cast<std::int32_t>(step) < 0 ? 0 - step : step);
    });
  }
  return reach;
}

LaneBits Algebra::agreeing(LaneBits lanes, const Term& left, const Term& right,
                           Word distance) const {
  if (left.lanes == right.lanes)
    return (left.lanes != nullptr ? 0 : right.number - left.number) == distance ? lanes : 0;
  const Word* from = row(left, 0, 0);
  const Word* to = row(right, 0, 1);
  return lanes &
         lanes_where(wave_size, [&](int lane) { return to[lane] - from[lane] == distance; });
}

std::optional<Word> Algebra::distance(LaneBits lanes, const Term& left, const Term& right) const {
  if (lanes == 0) return 0;
  const int first = std::countr_zero(lanes);
  const Word step = right.at(first) - left.at(first);
  return agreeing(lanes, left, right, step) == lanes ? std::optional(step) : std::nullopt;
}

Uniform Algebra::sum_of(Uniform left, Uniform right) {
  if (!left || !right) return left ? left : right;
  Uniform sum{left.name + right.name, bits_of_sum(left.bits, right.bits)};
  if (sum.name == 0) return {};
  if (std::min(left.pointer, right.pointer) == Pointer::none)
    sum.pointer = std::max(left.pointer, right.pointer);
  if (left.headroom + right.headroom > 0)
    sum.headroom = std::min(left.headroom_in_sum(), right.headroom_in_sum());
  sum.wave_zeros = std::min(left.zeros_between_waves(), right.zeros_between_waves());
  return sum;
}

Uniform Algebra::product_of(Uniform uniform, Word factor) {
  if (factor == 1) return uniform;
  if (!uniform || factor == 0) return {};
  const int zeros = std::countr_zero(factor);
  const Word bits =
      std::has_single_bit(factor)
          ? uniform.bits * factor
          : bits_of_multiples(uniform.zeros() + zeros, std::uint64_t{uniform.bits} * factor);
  if (bits == 0) return {};
  const auto signed_factor = static_cast<std::uint64_t>(static_cast<std::int32_t>(factor));
  const auto doublings = static_cast<int>(std::bit_width(factor - 1));
  return {.name = uniform.name * signed_factor,
          .bits = bits,
          .headroom = static_cast<std::uint8_t>(std::max(uniform.headroom - doublings, 0)),
          .wave_zeros = static_cast<std::uint8_t>(
              std::min<int>(uniform.zeros_between_waves() + zeros, Uniform::in_all_waves))};
}

Uniform Algebra::product_of(Uniform left, Uniform right) {
  const Word bits =
      bits_of_multiples(left.zeros() + right.zeros(), std::uint64_t{left.bits} * right.bits);
  if (bits == 0) return {};
  symbols.declare_product(left.name, right.name);
  const bool has_input = left.is_alike_in_all_waves() || right.is_alike_in_all_waves();
  return {.name = left.name * right.name,
          .bits = bits,
          .headroom = std::min(left.headroom, right.headroom),
          .wave_zeros = has_input ? Uniform::in_all_waves : std::uint8_t{0}};
}

Uniform Algebra::either_of(std::uint64_t name, Word bits, Uniform first, Uniform second,
                           Word step) {
  if (bits == 0) return {};
  return {.name = name,
          .bits = bits,
          .pointer = common_pointer(first.pointer, second.pointer),
          .wave_zeros = std::min({first.zeros_between_waves(), second.zeros_between_waves(),
                                  static_cast<std::uint8_t>(std::countr_zero(step))})};
}

Term Algebra::with_uniform(Term result, Uniform uniform, const Term& left, const Term& right) {
  if (result.is_unknown()) return result;
  const Word unknown_bits = left.unknown_bits | right.unknown_bits;
  if (unknown_bits == 0) {
    result.uniform = uniform;
    return result;
  }
  result.cause = left.unknown_bits == 0 ? right.cause : worse_cause(left.cause, right);
  result.unknown_bits = ~bits_below(std::countr_zero(unknown_bits));
  return uniform || result.cases > 1 || result.is_unknown() ? unknown_term(result.cause) : result;
}

Term Algebra::add(const Term& left, const Term& right) {
  if (right.is_constant(0)) return left;
  if (left.polynomial || right.polynomial) return add_polynomials(left, right);
  if (left.is_unknown() || right.is_unknown()) return opaque(Uncertainty::undefined, {left, right});
  // Adding a uniform term alone leaves the numbers as they are.
  for (const auto& [numbers, other] : {std::pair(&left, &right), std::pair(&right, &left)})
    if (other->is_uniform() && other->number == 0 && numbers->unknown_bits == 0)
      return with_uniform(*numbers, sum_of(left.uniform, right.uniform), left, right);
  return with_uniform(map([](Word a, Word b, Word) { return a + b; }, left, right),
                      sum_of(left.uniform, right.uniform), left, right);
}

Term Algebra::subtract(const Term& left, const Term& right) {
  if (left.polynomial || right.polynomial) return add(left, multiply(right, all_bits));
  if (left.is_unknown() || right.is_unknown()) return opaque(Uncertainty::undefined, {left, right});
  return with_uniform(map([](Word a, Word b, Word) { return a - b; }, left, right),
                      sum_of(left.uniform, product_of(right.uniform, all_bits)), left, right);
}

Term Algebra::multiply(const Term& left, const Term& right) {
  if (left.is_constant(0) || right.is_constant(0)) return {};
  if (left.polynomial || right.polynomial) return multiply_polynomials(left, right);
  if (left.is_unknown() || right.is_unknown()) return opaque(Uncertainty::undefined, {left, right});
  const auto product = [](Word a, Word b, Word) { return a * b; };
  if (!left.uniform && !right.uniform)
    return with_uniform(map(product, left, right), {}, left, right);

  // (a + u)(b + v) = ab + av + bu + uv, so what meets a uniform term must not vary.
  const Term a = as_uniform(left);
  const Term b = as_uniform(right);
  if ((a.uniform && !b.is_uniform()) || (b.uniform && !a.is_uniform()))
    return multiply_polynomials(a, b);
  const Uniform uniform =
      sum_of(sum_of(product_of(a.uniform, b.number), product_of(b.uniform, a.number)),
             product_of(a.uniform, b.uniform));
  return with_uniform(map(product, a, b), uniform, a, b);
}

Term Algebra::multiply_high(const Term& left, const Term& right, bool is_signed) {
  const Term result = lanewise(
      [is_signed](Word a, Word b, Word) {
        const std::int64_t signed_product =
            std::int64_t{static_cast<std::int32_t>(a)} * static_cast<std::int32_t>(b);
        return static_cast<Word>((is_signed ? signed_product : std::uint64_t{a} * b) >> 32);
      },
      left, right);
  const auto stays_close = [&](const Term& value, const Term& factor) {
    return value.unknown_bits == 0 && factor.is_constant() &&
           widest_distance(value) * factor.number < INT32_MAX;
  };
  return result.is_unknown() && (stays_close(left, right) || stays_close(right, left))
             ? upper_half()
             : result;
}

Algebra::Outcome Algebra::compare(unsigned relation, const Term& left, const Term& right,
                                  bool is_signed) {
  if (!left.is_sum() || !right.is_sum()) return {0, active};
  const Word bias = is_signed ? Word{1} << 31 : 0;
  // A sum that may wrap may be anything.
  const auto least = [bias](Word number, Word bits) {
    return (number ^ bias) > ~bits ? 0 : number ^ bias;
  };
  const auto most = [bias](Word number, Word bits) {
    return (number ^ bias) > ~bits ? all_bits : (number ^ bias) + bits;
  };
  const auto where = [&, u = left.uniform.bits, v = right.uniform.bits](auto holds) -> LaneBits {
    if (left.is_uniform() && right.is_uniform())
      return holds(left.number, u, right.number, v) ? ~LaneBits{0} : 0;
    const Word* x = row(left, 0, 0);
    const Word* y = row(right, 0, 1);
    return lanes_where(wave_size, [&](int lane) { return holds(x[lane], u, y[lane], v); });
  };
  LaneBits below = where([&](Word a, Word u, Word b, Word v) { return least(a, u) < most(b, v); });
  LaneBits above = where([&](Word a, Word u, Word b, Word v) { return most(a, u) > least(b, v); });
  LaneBits level = 0;
  if (left.uniform.name == right.uniform.name) {
    level = where([](Word a, Word, Word b, Word) { return a == b; });
    below &= ~level;
    above &= ~level;
  } else if ((below & above & active) == active) {
    level = active;
  } else {
    level = where([&](Word a, Word u, Word b, Word v) {
      return std::max(least(a, u), least(b, v)) <= std::min(most(a, u), most(b, v));
    });
  }
  const auto lanes_of = [&](unsigned outcomes) {
    return ((outcomes & less) != 0 ? below : 0) | ((outcomes & equal) != 0 ? level : 0) |
           ((outcomes & greater) != 0 ? above : 0);
  };
  return {active & ~lanes_of(~relation), active & lanes_of(relation)};
}

Term Algebra::extreme(Relation which, const Term& left, const Term& right, bool is_signed) {
  const Outcome outcome = compare(which | equal, left, right, is_signed);
  if (outcome.sure == outcome.possible) return select(outcome.sure, left, right);
  if (left.is_uniform() && right.is_uniform()) return one_of(new_name(), left, right);
  return opaque(Uncertainty::runtime_arithmetic, {left, right});
}

Term Algebra::select(LaneBits lanes, const Term& then, const Term& otherwise) {
  if ((active & ~lanes) == 0) return then;
  if ((active & lanes) == 0) return otherwise;
  if (then.polynomial && differ_only_in_sum(active, then, otherwise))
    return with_sum(then, select(lanes, sum_in(then), sum_in(otherwise)));
  if (!can_mix(then, otherwise)) {
    const Term mixture = opaque(Uncertainty::divergent, {then, otherwise});
    return mixture.is_unknown() && !mixture.is_upper_half() ? mixture
                                                            : unknown(Uncertainty::divergent);
  }
  Term result = then;
  Word* numbers = allocate(result, 1);
  const Word* x = row(then, 0, 0);
  const Word* y = row(otherwise, 0, 1);
  for (int first = 0; first < wave_size; first += 32) {
    each_of_32(first, [&, half = static_cast<Word>(lanes >> first)](int lane, Word bit) {
      numbers[lane] = y[lane] ^ ((x[lane] ^ y[lane]) & ((half & bit) != 0 ? all_bits : 0));
    });
  }
  result.uniform.bits |= otherwise.uniform.bits;
  return result;
}

Term Algebra::one_of(std::uint64_t choice, const Term& first, const Term& second) {
  if (first.polynomial && differ_only_in_sum(active, first, second))
    return with_sum(first, one_of(choice, sum_in(first), sum_in(second)));
  if (!first.is_sum() || !second.is_sum()) {
    Term result = opaque(Uncertainty::divergent, {first, second});
    if (result.is_upper_half())
      result.uniform.pointer = common_pointer(first.uniform.pointer, second.uniform.pointer);
    return result;
  }
  const std::optional<Word> step = distance(active, first, second);
  const bool share_uniform = first.uniform.name == second.uniform.name;
  if (step == 0U && share_uniform) return first;

  const Word open_bits = first.uniform.bits | second.uniform.bits;
  const auto either = [&](Word bits) {
    return either_of(new_name(), bits, first.uniform, second.uniform, step.value_or(0));
  };
  if (first.is_uniform() && second.is_uniform()) {
    const Word known = bits_below(std::countr_zero(open_bits | *step));
    Term result = first.number & known;
    result.uniform = either(~known & (possible_bits(first) | possible_bits(second)));
    return result;
  }
  if (step) {
    Term result = first;
    result.uniform = either(~bits_below(std::countr_zero(open_bits | *step)));
    return result;
  }
  Term result =
      by_lane([&](int at) { return at < wave_size ? first.at(at) : second.at(at - wave_size); }, 2);
  result.choice = choice;
  result.uniform = share_uniform ? first.uniform : either(open_bits);
  return result;
}

}  // namespace gfxocc::machine
