#include "sweep/ranking.hpp"

#include <algorithm>
#include <map>

#include "sweep/score.hpp"

namespace gfxocc {
namespace {

std::optional<int> total(const Variant& variant, std::optional<int> (*count_of)(const Kernel&)) {
  int sum = 0;
  for (const Kernel& kernel : variant.kernels) {
    const std::optional<int> count = count_of(kernel);
    if (!count) return std::nullopt;
    sum += *count;
  }
  return sum;
}

/// Absent for a variant that failed, cannot launch or has unknown counts.
std::optional<Score> sum_up(Variant& variant) {
  if (variant.error || variant.kernels.empty()) return std::nullopt;
  variant.spills = total(variant, [](const Kernel& kernel) { return kernel.spills(); });
  variant.loop_spills = total(variant, loop_spills);
  if (!std::ranges::all_of(variant.kernels,
                           [](const Kernel& k) { return k.occupancy.has_value(); }))
    return std::nullopt;
  const Kernel& lowest =
      *std::ranges::min_element(variant.kernels, {}, &Kernel::resident_work_items);
  variant.waves = lowest.occupancy->waves_per_simd;
  if (variant.waves == 0 || !variant.spills) return std::nullopt;
  Score score{lowest.resident_work_items()};
  for (const Kernel& kernel : variant.kernels) {
    score.spills += SpillWeight(kernel);
    score.kernels.push_back(&kernel);
  }
  return score;
}

/// Another variant gives its result without asking for what the compiler ignores.
bool was_ignored(const Variant& variant) {
  return std::ranges::all_of(variant.standings, [](const Standing& standing) {
    return standing.same_as && !std::ranges::all_of(standing.no_effect, &IdleSetting::at_any_value);
  });
}

}  // namespace

void rank_variants(std::vector<Variant>& variants) {
  std::vector<std::optional<Score>> scores;
  scores.reserve(variants.size());
  for (Variant& variant : variants) {
    const std::optional<Score> score = sum_up(variant);
    scores.push_back(variant.kind == VariantKind::tried ? score : std::nullopt);
  }

  std::vector<const Score*> rivals;
  for (const std::optional<Score>& score : scores)
    if (score) rivals.push_back(&*score);
  std::vector<Placing> placings;
  placings.reserve(scores.size());
  for (const std::optional<Score>& score : scores)
    placings.push_back(score ? placing_of(*score, rivals) : Placing());

  using Place = std::tuple<VariantKind, bool, bool, bool, decltype(Placing::order)>;
  std::multimap<Place, Variant> ranked;
  for (std::size_t at = 0; at < variants.size(); ++at) {
    Variant& variant = variants[at];
    variant.best = placings[at].why_best && !was_ignored(variant);
    const Place place(variant.kind, variant.error.has_value(), !scores[at], !variant.best,
                      placings[at].order);
    ranked.emplace(place, std::move(variant));
  }
  variants.clear();
  for (auto& [place, variant] : ranked) variants.push_back(std::move(variant));
}

}  // namespace gfxocc
