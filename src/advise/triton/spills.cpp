// Spills. A lower `waves_per_eu` gives a lane more registers, and more warps give it less to hold.
// Past some number, though, twice the warps also halve its registers, while an operand that every
// warp holds stays as large; then fewer warps help.
//
// An estimate may be wrong, so without builds the advice moves only one way: to a lower
// `waves_per_eu`, and to warps with which the workgroup has no fewer registers in all.
#include <utility>

#include "advise/phrases.hpp"
#include "advise/spilling.hpp"
#include "advise/trials.hpp"
#include "advise/triton/cures.hpp"

namespace gfxocc::advising::triton {
namespace {

constexpr std::initializer_list<AdviceCode> spill_codes{
    AdviceCode::relax_waves_per_eu, AdviceCode::lower_workgroup_bound, AdviceCode::spills_in_loop,
    AdviceCode::spills};

class SpillCure {
 public:
  SpillCure(Tuning& tuning, const Spilling& spilling)
      : t_(tuning),
        warps_(tuning.options.num_warps),
        cap_(spilling.cap ? spilling.cap->total_vgprs : t_.vgpr_cap(warps_)),
        demand_(spilling.demand.value_or(t_.s.usage.total_vgprs + spilling.count)) {}

  /// The cheapest build that at least halves the worst kind of spill; null if there is none.
  const Trial* best_build() {
    Changes changes = all_options();
    drop_hopeless(changes);
    Builds builds = t_.builds_of(changes);
    std::erase_if(builds, [&](const Trial* each) { return !halves_spills(t_.s, *each); });
    const auto best = std::ranges::min_element(builds, {}, [&](const Trial* each) {
      SpillWeight in_scratch = vector_spills(each->built);
      const bool in_agprs = std::exchange(in_scratch.vgprs_in_agprs, 0) > 0;
      return std::tuple(in_scratch, has_price(each->change), in_agprs, options_in(each->change),
                        -each->built.occupancy->waves_per_simd);
    });
    return best != builds.end() ? *best : nullptr;
  }

  /// The first change that is expected to end the spills, or else one that lifts a cap of waves.
  [[nodiscard]] std::optional<SourceChange> best_estimate() const {
    Changes changes = lower_levels(warps_);
    const std::optional<SourceChange> lifted =
        changes.empty() ? std::nullopt : std::optional(changes.back());
    for (const int warps : other_warps()) {
      if (!keeps_registers_of_workgroup(warps)) continue;
      changes.push_back({.num_warps = warps});
      for (const SourceChange& level : lower_levels(warps)) changes.push_back(level);
    }
    const auto cure = std::ranges::find_if(changes, [&](const auto& each) { return fits(each); });
    return cure != changes.end() ? std::optional(*cure) : lifted;
  }

  void explain_estimate(const SourceChange& change, Advice& advice) const {
    const Forecast then = forecast(t_, change, demand_);
    offer_estimate(t_, change, then, advice);
    advice.gives.total_vgprs = std::min(then.needed, then.cap);
    std::string spills = fits(change) ? "few spills or none" : "fewer spills";
    if (then.needed <= then.cap) {
      spills = "no spills to scratch";
      advice.gives.loop_spills = 0;
    }
    if (then.needed <= std::min(then.cap, max_registers_per_kind)) advice.gives.vgpr_spills = 0;
    advice.outcome = concat("about ", *advice.gives.total_vgprs, " VGPRs and ", spills, ", with ",
                            advice.outcome);
  }

  void explain_by_hand(Advice& advice) const {
    const std::string way = t_.can_change_warps()
                                ? smaller_blocks(t_)
                                : "smaller blocks, or write its layouts for more warps";
    offer_by_hand(concat("Keep ", demand_ > cap_ ? concat("about ", demand_ - cap_, " ") : "",
                         "fewer values in use in each lane: take ", way, "."),
                  advice);
    if (t_.s.trials.size() > 1)
      advice.evidence.push_back(concat("None of the ", t_.s.trials.size() - 1,
                                       " other settings that Triton built helps."));
  }

  /// Whether it gives up something that no count shows.
  [[nodiscard]] bool has_price(const SourceChange& change) const {
    return change.num_stages == 1 || repeats_matrix_work(t_, change);
  }

 private:
  static std::size_t options_in(const SourceChange& change) {
    return change.triton_options.size() +
           std::ranges::count(
               std::array{change.num_warps.has_value(), change.num_stages.has_value(),
                          change.min_waves_per_eu.has_value()},
               true);
  }

  [[nodiscard]] SourceChange with_warps(int warps, SourceChange change = {}) const {
    if (warps != warps_) change.num_warps = warps;
    return change;
  }

  /// The nearest first. Fewer warps can help only by raising the cap.
  [[nodiscard]] std::vector<int> other_warps() const {
    constexpr int farthest = 16;
    std::vector<int> counts;
    for (int factor = 2; factor <= farthest && t_.can_change_warps(); factor *= 2) {
      if (warps_ * factor <= t_.most_warps()) counts.push_back(warps_ * factor);
      if (const int fewer = warps_ / factor;
          fewer >= 1 && t_.vgpr_cap(fewer) > t_.vgpr_cap(2 * fewer))
        counts.push_back(fewer);
    }
    return counts;
  }

  [[nodiscard]] bool keeps_registers_of_workgroup(int warps) const {
    const int gained = warps * t_.vgpr_cap(warps) - warps_ * t_.vgpr_cap(warps_);
    return warps > warps_ ? gained > 0 : gained >= 0;
  }

  /// The values of `waves_per_eu` that give more registers than the kernel's own, the most waves
  /// first.
  [[nodiscard]] Changes lower_levels(int warps) const {
    const int cap = warps == warps_ ? cap_ : t_.vgpr_cap(warps, t_.options.waves_per_eu);
    Changes changes;
    for (const int waves : t_.wave_levels(warps))
      if (t_.vgpr_cap(warps, waves) > cap)
        changes.push_back(with_warps(warps, {.min_waves_per_eu = waves}));
    return changes;
  }

  [[nodiscard]] bool fits(const SourceChange& change) const {
    const Forecast then = forecast(t_, change, demand_);
    // Only a product's accumulators can work in AGPRs.
    const int room = t_.program.dots.empty() && change.num_warps
                         ? std::min(then.cap, max_registers_per_kind)
                         : then.cap;
    if (change.num_warps > warps_) return then.needed + then.needed / 8 <= room;
    // The demand of code that spills is often a little high, and the next step halves the waves.
    if (change.min_waves_per_eu == 2 && !change.num_warps) return then.needed <= room + room / 16;
    return then.needed <= room;
  }

  /// Under a cap far below the demand, a build takes long and spills for sure. The bar is lower
  /// where nothing is expected to fit, since an estimate may be wrong.
  void drop_hopeless(Changes& changes) const {
    const bool has_cure =
        std::ranges::any_of(changes, [&](const auto& each) { return fits(each); });
    std::erase_if(changes, [&](const SourceChange& each) {
      const Forecast then = forecast(t_, each, demand_);
      return then.needed > then.cap + (has_cure ? then.cap / 3 : then.cap);
    });
  }

  [[nodiscard]] Changes all_options() const {
    constexpr std::size_t most_levels = 4;
    Changes changes = lower_levels(warps_);
    drop_hopeless(changes);
    if (changes.size() > most_levels)
      changes.erase(changes.begin() + most_levels - 1, changes.end() - 1);
    // The same cap is filled differently with and without a request.
    if (t_.options.waves_per_eu > 1)
      changes.push_back({.min_waves_per_eu = 1});
    else if (const std::vector<int> levels = t_.wave_levels(warps_);
             !levels.empty() && levels.back() > 1)
      changes.push_back({.min_waves_per_eu = levels.back()});

    std::vector<int> counts = other_warps();
    counts.insert(counts.begin(), warps_);
    for (const int warps : counts) {
      if (warps != warps_) changes.push_back({.num_warps = warps});
      const Changes lower = lower_levels(warps);
      add_combinations(lower.empty() ? with_warps(warps) : lower.back(), changes);
    }
    for (const Changes& more : {t_.matrix_options(), t_.fewer_stages()})
      changes.insert(changes.end(), more.begin(), more.end());
    if (t_.can_change_stages() && t_.options.num_stages < 2) changes.push_back({.num_stages = 2});
    return changes;
  }

  /// `change`, then with the other matrix instruction too, and then with one stage too. Only near
  /// the kernel's own warps, since each is a build.
  void add_combinations(SourceChange change, Changes& changes) const {
    const auto add = [&] {
      if (change != SourceChange() && std::ranges::count(changes, change) == 0)
        changes.push_back(change);
    };
    add();
    if (const int warps = change.num_warps.value_or(warps_); warps > 4 * warps_) return;
    if (const auto size = t_.other_matrix_size()) change.triton_options = size->triton_options;
    add();
    if (!t_.fewer_stages().empty()) change.num_stages = 1;
    add();
  }

  Tuning& t_;
  int warps_;
  int cap_;
  int demand_;
};

}  // namespace

bool has_spills_to_cure(const Pieces& pieces) {
  return std::ranges::any_of(pieces, [](const Advice& piece) {
    return !piece.is_minor && std::ranges::count(spill_codes, piece.code) != 0;
  });
}

void cure_spills(Tuning& t, Pieces& pieces) {
  std::optional<Advice> advice = take_piece(pieces, spill_codes);
  if (!advice) return;
  const std::optional<Spilling> spilling = spilling_of(t.s);
  SpillCure cure(t, *spilling);
  const Trial* build = cure.best_build();
  // Spills that are too few to be worth any price are still worth a cure that has none.
  if (advice->is_minor && spilling->to_scratch && build != nullptr && costs_nothing(t, *build) &&
      !cure.has_price(build->change))
    advice->is_minor = false;
  if (build != nullptr)
    offer_build(t, *build, *advice);
  else if (const auto change = t.is_proved() ? std::nullopt : cure.best_estimate())
    cure.explain_estimate(*change, *advice);
  else if (spilling->to_scratch)
    cure.explain_by_hand(*advice);
  else
    return;

  const std::optional<int> waves = advice->change.min_waves_per_eu;
  if (waves && advice->change == SourceChange{.min_waves_per_eu = waves}) {
    advice->code = AdviceCode::relax_waves_per_eu;
  } else {
    advice->code = spilling->runs > 1 ? AdviceCode::spills_in_loop : AdviceCode::spills;
    if (spilling->address) advice->location = spilling->location;
    advice->address = spilling->address;
  }
  pieces.push_back(std::move(*advice));
}

}  // namespace gfxocc::advising::triton
