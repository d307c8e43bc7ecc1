// More waves. From Triton 3.6 on, `waves_per_eu` is a maximum too, and 0 allocates afresh with no
// regard for waves. So advice always names the waves that it wants.
#include "advise/phrases.hpp"
#include "advise/triton/cures.hpp"
#include "advise/triton/remedies.hpp"
#include "gfxocc/advice.hpp"

namespace gfxocc::advising::triton {
namespace {

/// Requests for the next levels that registers alone keep out, the nearest first.
Changes higher_levels(const Tuning& t) {
  constexpr std::size_t most_levels = 3;
  const Subject& s = t.s;
  Changes changes;
  std::optional<NextLevel> next = s.now.next;
  for (Usage usage = s.usage; next && !next->needs.lds_bytes && changes.size() < most_levels;
       next = occupancy(s.unit, usage).next) {
    if (s.is_worth(next->waves_per_simd))
      changes.push_back(
          {.min_waves_per_eu = busiest_simd(s.unit, next->workgroups, usage.workgroup_size)});
    usage = meeting(s.unit, usage, next->needs);
    // No compiler saves a third of the registers for the asking.
    if (3 * total_vgprs(s.unit, usage) < 2 * s.usage.total_vgprs) break;
  }
  return changes;
}

const Trial* build_with_most_waves(Tuning& t, const Changes& changes) {
  const Trial* best = nullptr;
  for (const Trial* build : t.builds_of(changes)) {
    const double waves = build->built.occupancy->waves_per_simd;
    if (costs_nothing(t, *build) && t.s.is_worth(waves) &&
        (best == nullptr || waves > best->built.occupancy->waves_per_simd))
      best = build;
  }
  return best;
}

/// A request that spills is taken back by the next advice, which must not be undone in its turn.
/// So a value that the author has named is left alone. And 2 is never asked for, because the way
/// back from it is 0, which looks as if nothing had been tried.
bool is_safe_to_ask(const Tuning& t, int waves) {
  const Pressure* pressure = t.s.code.pressure();
  return t.options.waves_per_eu <= 1 && waves > 2 &&
         (pressure == nullptr ||
          pressure->at->live.total_vgprs <= t.vgpr_cap(t.options.num_warps, waves));
}

std::string request_to_try(const std::string& option) {
  return concat("Triton may get there with ", option,
                ", but that can spill. `--triton PYTHON` builds it and tells.");
}

/// False if there is nothing to offer.
bool estimate_next_level(const Tuning& t, const Changes& levels, Advice& advice) {
  const Subject& s = t.s;
  const bool is_padded = s.now.next->needs.no_padding;
  if (!t.is_proved() && !levels.empty() &&
      (is_padded || is_safe_to_ask(t, *levels.front().min_waves_per_eu))) {
    offer_estimate(t, levels.front(), forecast(t, levels.front(), s.usage.total_vgprs), advice);
    if (!is_padded) advice.remedy += " That can spill, which often costs more than a wave gains.";
    return true;
  }
  if (!t.is_proved() && !levels.empty() && s.now.waves_per_simd <= 1) {
    offer_by_hand(request_to_try(spelling_of(s.unit, levels.front())), advice);
    return true;
  }
  // Blocks are powers of two, so a few registers or bytes cannot be cut by hand.
  if (s.reach == Reach::worthwhile) return false;
  advice.remedy = concat("Take ", smaller_blocks(t), ".");
  advice.edit.clear();
  advice.change.min_waves_per_eu.reset();
  return true;
}

void reach_next_level(Tuning& t, std::optional<Advice> advice, Pieces& pieces) {
  const Subject& s = t.s;
  const Changes levels = higher_levels(t);
  if (const Trial* build = build_with_most_waves(t, levels)) {
    if (!advice) advice = about_level(s, build->built.occupancy->waves_per_simd);
    advice->finding = "Triton can do with fewer registers, so that more waves fit";
    offer_build(t, *build, *advice);
  } else if (!advice || !estimate_next_level(t, levels, *advice)) {
    return;
  }
  if (s.now.next->needs.no_padding)
    advice->finding =
        "The kernel's waves_per_eu is also a maximum, and keeps out waves that would fit";
  s.rate_by_waves(*advice);
  pieces.push_back(std::move(*advice));
}

/// More warps share the same LDS and need fewer registers each. Fewer stages need less LDS, but
/// with one, the loop would wait for its loads.
Changes ways_to_fill_simds(const Tuning& t) {
  Changes changes;
  const int most = t.can_change_warps() ? std::min(4 * t.options.num_warps, t.most_warps()) : 0;
  for (int warps = most; warps > t.options.num_warps; warps /= 2)
    if (!repeats_matrix_work(t, {.num_warps = warps})) changes.push_back({.num_warps = warps});
  for (const SourceChange& each : t.fewer_stages())
    if (each.num_stages > 1) changes.push_back(each);
  return changes;
}

void fill_simds(Tuning& t, Advice& advice) {
  const Subject& s = t.s;
  const Changes ways = ways_to_fill_simds(t);
  Changes changes = higher_levels(t);
  const std::string request = changes.empty() ? "" : spelling_of(s.unit, changes.front());
  changes.insert(changes.end(), ways.begin(), ways.end());
  if (const Trial* build = build_with_most_waves(t, changes)) return offer_build(t, *build, advice);

  advice.remedy = concat("Take ", smaller_blocks(t), ".");
  if (t.is_proved()) return;
  for (const SourceChange& change : ways) {
    // With more warps than SIMDs, each may have fewer registers, and the kernel may spill.
    if (change.num_warps > s.unit.simds) continue;
    const Forecast then = forecast(t, change, s.usage.total_vgprs);
    if (then.waves_per_simd && s.is_worth(*then.waves_per_simd))
      return offer_estimate(t, change, then, advice);
  }
  if (!request.empty()) advice.remedy += " " + request_to_try(request);
}

void ask_for_reachable_waves(Tuning& t, Advice advice, Pieces& pieces) {
  const SourceChange change = advice.change;
  const Builds builds = t.builds_of({change});
  if (t.is_proved()) {
    if (builds.empty() || !costs_nothing(t, *builds.front()) ||
        resources_of(builds.front()->built) == resources_of(t.s.kernel))
      return;
    offer_build(t, *builds.front(), advice);
  }
  advice.remedy =
      concat("Ask only for the waves that fit. To have more, take ", smaller_blocks(t), ".");
  pieces.push_back(std::move(advice));
}

}  // namespace

void cure_few_waves(Tuning& t, Pieces& pieces) {
  std::optional<Advice> next_level = take_piece(pieces, {AdviceCode::next_level});
  std::optional<Advice> unreachable = take_piece(pieces, {AdviceCode::unreachable_waves_per_eu});
  std::optional<Advice> idle = take_piece(pieces, {AdviceCode::low_occupancy});
  if (has_spills_to_cure(pieces)) return;
  if (unreachable) ask_for_reachable_waves(t, std::move(*unreachable), pieces);
  // Where a maximum of waves is all that keeps them out, the next level says how to lift it.
  if (idle && !t.s.now.limited_by.has(Limiter::padding)) {
    fill_simds(t, *idle);
    t.s.rate_by_waves(*idle);
    pieces.push_back(std::move(*idle));
  } else if (t.s.now.next) {
    reach_next_level(t, std::move(next_level), pieces);
  }
}

}  // namespace gfxocc::advising::triton
