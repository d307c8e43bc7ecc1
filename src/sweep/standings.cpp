// Each kernel against itself, for the same target, in the other variants.
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>
#include <set>

#include "compare/digests.hpp"
#include "gfxocc/family.hpp"
#include "gfxocc/names.hpp"
#include "sweep/ranking.hpp"
#include "sweep/score.hpp"

namespace gfxocc {
namespace {

struct Entrant {
  const Variant* variant;
  const Kernel* kernel;
  Standing* standing;
  std::optional<Score> score;
  Placing placing{};
  std::size_t first = 0;  ///< The entrant that stands for its result.
};

using Contest = std::vector<Entrant>;
using ContestKey = std::pair<std::string, std::string>;

/// A setting may change a template's arguments, and with them the kernel's name.
ContestKey family_key(const Kernel& kernel) { return {family_of(kernel), full_target(kernel)}; }

/// Those that one variant has several kernels of.
std::set<ContestKey> shared_families(const std::vector<Variant>& variants) {
  std::set<ContestKey> shared;
  for (const Variant& variant : variants) {
    std::map<ContestKey, std::string_view> names;
    for (const Kernel& kernel : variant.kernels)
      if (const auto seen = names.emplace(family_key(kernel), kernel.name.view()).first;
          seen->second != kernel.name.view())
        shared.insert(seen->first);
  }
  return shared;
}

std::vector<Contest> contests_of(std::vector<Variant>& variants) {
  const std::set<ContestKey> shared = shared_families(variants);
  std::map<ContestKey, std::size_t> numbers;
  std::vector<Contest> contests;
  for (Variant& variant : variants)
    for (auto [kernel, standing] : llvm::zip_equal(variant.kernels, variant.standings)) {
      ContestKey key = family_key(kernel);
      if (shared.contains(key)) key.first = kernel.name.view();
      standing.group = numbers.emplace(key, numbers.size()).first->second;
      contests.resize(numbers.size());
      if (variant.kind != VariantKind::real)
        contests[standing.group].push_back({&variant, &kernel, &standing, score_of(kernel)});
    }
  return contests;
}

/// Builds with the same counts can still differ in these.
std::pair<std::vector<AdviceCode>, double> faults_and_tile(const Kernel& kernel) {
  if (!kernel.digest) return {};
  return {faults_of(kernel), kernel.digest->hot.work_per_byte};
}

void fold_equal_results(Contest& contest) {
  const auto result_of = [](const Kernel& kernel) {
    return std::tuple(kernel.name.view(), kernel.variant.view(), resources_of(kernel),
                      kernel.workgroup_size, kernel.dynamic_lds_bytes, SpillWeight(kernel),
                      faults_and_tile(kernel),
                      kernel.occupancy ? kernel.occupancy->waves_per_simd : -1);
  };
  // A setting that the compiler ignored must not stand for one that it followed.
  std::ranges::sort(contest, {}, [](const Entrant& each) {
    return std::tuple(!each.standing->no_effect.empty(), each.variant, each.kernel);
  });
  std::map<decltype(result_of(Kernel())), std::size_t> firsts;
  for (auto [index, each] : llvm::enumerate(contest)) {
    each.first = firsts.emplace(result_of(*each.kernel), index).first->second;
    if (each.first != index) each.standing->same_as = contest[each.first].variant->label();
  }
}

void mark_best(Contest& contest, std::size_t axis_count) {
  // Forcing what gains neither waves nor spills is not worth timing.
  const auto is_plainer = [&](const Entrant& one, const Entrant& other) {
    return &one < &other && one.score->ties(*other.score) &&
           other.score->advantage_over(*one.score).empty() && one.variant != other.variant &&
           one.kernel->variant.view() == other.kernel->variant.view() &&
           llvm::ArrayRef(one.variant->settings).take_front(axis_count) ==
               llvm::ArrayRef(other.variant->settings).take_front(axis_count);
  };
  std::vector<const Score*> scores;
  for (const Entrant& each : contest)
    if (each.score && !each.standing->same_as) scores.push_back(&*each.score);
  for (Entrant& each : contest) {
    if (!each.score || each.standing->same_as) continue;
    each.placing = placing_of(*each.score, scores);
    each.standing->best =
        each.placing.why_best && std::ranges::none_of(contest, [&](const Entrant& other) {
          return other.score && is_plainer(other, each);
        });
    if (each.standing->best) each.standing->why_best = each.placing.why_best;
  }
}

void give_ranks(Contest& contest) {
  std::vector<Entrant*> firsts;
  for (Entrant& each : contest)
    if (!each.standing->same_as) firsts.push_back(&each);
  std::ranges::sort(firsts, {}, [](const Entrant* each) {
    return std::tuple(!each->score, !each->standing->best, each->placing.order, each);
  });
  for (const auto [index, each] : llvm::enumerate(firsts))
    each->standing->rank = static_cast<int>(index) + 1;
  for (Entrant& each : contest) each.standing->rank = contest[each.first].standing->rank;
}

/// Whether at least two of its values were built, and the result never depends on which.
bool is_idle_axis(const Contest& contest, std::size_t axis) {
  using Results = std::multiset<std::size_t>;
  std::map<const Variant*, Results> results;
  for (const Entrant& each : contest) results[each.variant].insert(each.first);
  std::map<decltype(Variant::settings), Results> by_other_settings;
  for (const auto& [variant, own] : results) {
    auto others = variant->settings;
    others[axis].second.clear();
    if (by_other_settings.emplace(others, own).first->second != own) return false;
  }
  return by_other_settings.size() < results.size();
}

}  // namespace

void rank_kernels(std::vector<Variant>& variants, std::size_t axis_count) {
  for (Contest& contest : contests_of(variants)) {
    fold_equal_results(contest);
    mark_best(contest, axis_count);
    give_ranks(contest);
    for (std::size_t axis = 0; axis < axis_count; ++axis)
      if (is_idle_axis(contest, axis))
        for (const Entrant& each : contest)
          each.standing->no_effect.push_back(
              {each.variant->settings[axis].first, "its values all give the same counts", true});
  }
}

}  // namespace gfxocc
