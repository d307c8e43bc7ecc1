#include <functional>

#include "advise/rules.hpp"
#include "advise/templates.hpp"
#include "advise/triton/remedies.hpp"
#include "gfxocc/advice.hpp"
#include "model/words.hpp"

namespace gfxocc {
namespace advising {
namespace {

template <AdviceCode Code>
void ask_the_code(const Subject& s, Pieces& pieces) {
  s.code.apply_rule(Code, s, pieces);
}

constexpr std::array rules{
#define GFXOCC_ADVICE(code, rule, summary) rule,
#define GFXOCC_CODE_ADVICE(code, rule, summary) ask_the_code<AdviceCode::code>,
#include "gfxocc/advice_rules.def"
};

/// For a kernel that no rule can give more waves.
std::optional<std::string> why_no_more_waves(const Kernel& kernel) {
  CodeFacts code(kernel);
  const Subject s{kernel, code};
  if (s.now.next) return std::nullopt;
  if (s.now.waves_per_simd == s.unit.wave_slots)
    return concat("Nothing: a SIMD of ", s.unit.target->name, " has ", s.unit.wave_slots,
                  " wave slots, and all are full. Spare registers or LDS add no waves.");
  if (!s.now.limited_by.has(Limiter::sgprs)) return std::nullopt;
  return concat("Every wave on ", s.unit.target->name, " takes ", s.unit.sgprs.fixed,
                " SGPRs, whatever it uses.");
}

/// The share by which a piece is ranked where its own cannot be told.
double usual_share(Urgency urgency) {
  switch (urgency) {
    case Urgency::scratch_in_loop:
      return 0.5;
    case Urgency::access_in_loop:
    case Urgency::scratch_without_loops:
      return 0.3;
    case Urgency::access_without_loops:
      return 0.2;
    case Urgency::level:
      return 0.1;
    case Urgency::outside_loops:
      return 0.05;
    default:
      return 1;
  }
}

/// Several lines of a header can lead back to one of the user's, who needs to be told only once.
bool repeats(const Advice& piece, const Advice& other) {
  return piece.code == other.code && piece.location.file &&
         piece.location.file == other.location.file && piece.location.line == other.location.line &&
         piece.change == other.change && piece.array == other.array;
}

/// A kernel that stores no result verifies another's, and nobody tunes it.
void pass_over_checks(const Subject& s, Pieces& pieces) {
  if (pieces.empty() || s.reach == Reach::any || !s.code.only_checks()) return;
  for (Advice& piece : pieces) {
    if (!piece.share || piece.is_minor) continue;
    piece.is_minor = true;
    piece.evidence.emplace_back(
        "The kernel stores no result and only asserts or prints, so it is taken to be a check "
        "whose speed does not matter.");
  }
}

Pieces major_advice(const Kernel& kernel, std::span<const Trial> trials, Reach reach) {
  if (!kernel.occupancy) return {};
  CodeFacts code(kernel);
  Pieces pieces = apply_rules({kernel, code, trials, reach});
  std::erase_if(pieces, [](const Advice& piece) { return piece.is_minor; });
  return pieces;
}

}  // namespace

Pieces find_faults(const Subject& s) {
  Pieces found;
  for (const auto& rule : rules) {
    if (&*std::ranges::find(rules, rule) == &rule) rule(s, found);  // Some stand in several rows.
    if (includes(found, AdviceCode::unoptimised)) break;  // Any other fault may be a symptom.
  }
  return found;
}

Pieces apply_rules(const Subject& s) {
  Pieces found = s.kernel.language == Language::triton ? triton::advise(s) : find_faults(s);
  put_strides_first(s, found);
  pass_over_checks(s, found);
  Pieces ranked;
  for (Advice& piece : found) {
    if (piece.address) piece.location = s.code.users_line(piece.location, *piece.address);
    piece.remedy += remark_on_instantiations(s, piece.change);
    const auto place = std::ranges::upper_bound(ranked, piece, &Advice::comes_before);
    ranked.insert(place, std::move(piece));
  }
  for (auto at = ranked.begin(); at != ranked.end();)
    at = std::any_of(ranked.begin(), at, std::bind_front(repeats, std::cref(*at)))
             ? ranked.erase(at)
             : at + 1;
  return ranked;
}

std::vector<std::string> paragraphs_of(const Kernel& kernel, std::span<const Advice> pieces) {
  std::vector<std::string> paragraphs;
  for (const Advice& piece : pieces) paragraphs.push_back(piece.text());
  if (paragraphs.empty())
    if (auto reason = why_no_more_waves(kernel)) paragraphs.push_back(*reason);
  return paragraphs;
}

}  // namespace advising

std::string Advice::text() const {
  std::string whole = concat(finding, ". ", remedy);
  if (!edit.empty()) whole += concat(" Write: ", edit, ".");
  if (!outcome.empty()) whole += concat(" That gives ", outcome, ".");
  return whole;
}

bool Advice::comes_before(const Advice& other) const {
  const auto rank = [](const Advice& piece) {
    return std::tuple(piece.urgency != Urgency::cannot_launch, piece.is_minor,
                      -piece.share.value_or(advising::usual_share(piece.urgency)), piece.urgency,
                      -piece.weight);
  };
  return rank(*this) < rank(other);
}

std::vector<Advice> advise(const Kernel& kernel, std::span<const Trial> trials) {
  return advising::major_advice(kernel, trials, advising::Reach::worthwhile);
}

std::vector<Advice> advise_in_full(const Kernel& kernel) {
  return advising::major_advice(kernel, {}, advising::Reach::any);
}

std::vector<std::string> advice(const Kernel& kernel) {
  return advising::paragraphs_of(kernel, advise_in_full(kernel));
}

}  // namespace gfxocc
