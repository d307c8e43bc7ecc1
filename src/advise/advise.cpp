#include "advise/rules.hpp"
#include "gfxocc/advice.hpp"
#include "model/words.hpp"

namespace gfxocc {
namespace advising {
namespace {

constexpr std::array rules{
#define GFXOCC_ADVICE(code, rule, summary) rule,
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

}  // namespace

Pieces apply_rules(const Subject& s) {
  Pieces found;
  for (const auto& rule : rules)
    if (&*std::ranges::find(rules, rule) == &rule) rule(s, found);  // Some stand in several rows.
  Pieces ranked;
  for (Advice& piece : found) {
    const auto place = std::ranges::upper_bound(ranked, piece, &Advice::comes_before);
    ranked.insert(place, std::move(piece));
  }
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
  return urgency != other.urgency ? urgency < other.urgency : weight > other.weight;
}

std::vector<Advice> advise(const Kernel& kernel, std::span<const Trial> trials) {
  if (!kernel.occupancy) return {};
  advising::CodeFacts code(kernel);
  return advising::apply_rules({kernel, code, trials});
}

std::vector<Advice> advise_in_full(const Kernel& kernel) {
  if (!kernel.occupancy) return {};
  advising::CodeFacts code(kernel);
  return advising::apply_rules({kernel, code, {}, advising::Reach::any});
}

std::vector<std::string> advice(const Kernel& kernel) {
  return advising::paragraphs_of(kernel, advise_in_full(kernel));
}

}  // namespace gfxocc
