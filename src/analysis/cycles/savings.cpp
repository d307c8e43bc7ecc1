#include "analysis/cycles/savings.hpp"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "analysis/cycles/ledger.hpp"
#include "analysis/spills/moves.hpp"

namespace gfxocc::machine {
namespace {

/// What may be otherwise on the hardware: the latency is a guess, and a small grid leaves slots
/// empty. A cure is minor only if it is under each.
struct Doubt {
  double latency_factor = 1;
  bool halves_waves = false;
};
constexpr std::array doubts{Doubt{2, false}, Doubt{1, true}, Doubt{0.5, false}};

class Trial {
 public:
  Trial(KernelCode& code, CycleModel& model, const Remedy& remedy)
      : code_(code),
        model_(model),
        trips_(code.ask<find_trips>()),
        alterations_(alterations_of(remedy)),
        waves_before_(model.as_launched().waves_per_simd),
        waves_after_(remedy.waves_per_simd.value_or(waves_before_)),
        is_altered_(trips_.size()) {
    for (std::size_t trip = 0; trip < trips_.size(); ++trip) inspect(trip);
  }

  [[nodiscard]] bool can_tell() const {
    if (rests_on_unknown_ || waves_after_ <= 0) return false;
    if (alterations_.empty() || llvm::is_contained(is_altered_, true)) return true;
    return llvm::none_of(alterations_, [&](const auto& each) { return may_run(each.first); });
  }

  /// A share that is surely below `negligible` is given as its upper bound, which takes no run of
  /// the cured code. Unrolled code can have hundreds of such conflicts.
  double share(const Doubt& doubt, double negligible) {
    const auto waves = [&](double all) {
      return doubt.halves_waves && all > 1 ? std::ceil(all / 2) : all;
    };
    double before = 0;
    for (std::size_t trip = 0; trip < trips_.size(); ++trip)
      before += cycles(trip, {waves(waves_before_), doubt.latency_factor}, /*is_cured=*/false);
    if (waves_after_ == waves_before_ && bank_cycles_saved_ &&
        *bank_cycles_saved_ < negligible * before)
      return *bank_cycles_saved_ / before;
    double after = 0;
    for (std::size_t trip = 0; trip < trips_.size(); ++trip)
      after += cycles(trip, {waves(waves_after_), doubt.latency_factor}, is_altered_[trip]);
    return std::clamp(1 - (after / before), 0.0, 1.0);
  }

 private:
  void inspect(std::size_t trip) {
    for (const auto& [step, each] : llvm::enumerate(trips_[trip].path.steps)) {
      const auto found = alterations_.find(each.instruction);
      if (found == alterations_.end()) continue;
      is_altered_[trip] = true;
      const StepFacts& facts = model_.facts(trip)[step];
      rests_on_unknown_ = rests_on_unknown_ || facts.issue.is_guess ||
                          (found->second.is_ideal && facts.has_unknown_address);
      if (bank_cycles_saved_ && found->second == Alteration{.is_ideal = true} &&
          each.operation().unit() == ExecutionUnit::lds)
        *bank_cycles_saved_ += trips_[trip].runs * std::max(facts.cost - facts.ideal_cost, 0) *
                               model_.rules().shared.simds;
      else
        bank_cycles_saved_.reset();
    }
  }

  [[nodiscard]] bool may_run(const Instruction* instruction) const {
    for (FunctionIndex index = 0; index < code_.calls().functions.size(); ++index) {
      const DecodedFunction& function = code_.function(index);
      if (const auto at = function.index_of(instruction->address))
        return runs_of(code_, {instruction, index, *at}) > 0;
    }
    return false;
  }

  /// What a SIMD spends on all the runs of a trip, for each wave that it gets through.
  double cycles(std::size_t trip, const Conditions& conditions, bool is_cured) {
    const auto rate = [&](double waves) {
      const Conditions whole{waves, conditions.latency_factor};
      return waves / (is_cured ? model_.run(trip, whole, alterations_).per_trip
                               : model_.per_trip(trip, whole));
    };
    // Some SIMDs have a wave more than others. That cancels out unless the waves change.
    const double waves = conditions.waves_per_simd;
    const double extra = waves - std::floor(waves);
    if (waves < 1 || extra == 0 || waves_before_ == waves_after_)
      return trips_[trip].runs / rate(waves);
    return trips_[trip].runs / std::lerp(rate(std::floor(waves)), rate(std::ceil(waves)), extra);
  }

  KernelCode& code_;
  CycleModel& model_;
  const std::vector<Trip>& trips_;
  Alterations alterations_;
  double waves_before_;
  double waves_after_;
  std::vector<bool> is_altered_;  ///< By trip.
  bool rests_on_unknown_ = false;
  /// For each wave, over all runs. Absent if the remedy does more than to end bank conflicts.
  std::optional<double> bank_cycles_saved_ = 0;
};

/// The part of an instruction's measured time that an alteration takes away.
double saved_time(const Entry& entry, const Alteration& alteration, CycleModel& model) {
  if (alteration.is_removed) return entry.charged();
  const double waiting = entry.stall - entry.passed_on + entry.received;
  const double cheaper = 1 - model.cost_ratio(entry.step, alteration);
  if (alteration.is_simplified) return entry.work * cheaper;
  return std::max(waiting * cheaper, alteration.is_hidden ? entry.received : 0);
}

/// Other waves may fill some of the time that one is seen to lose, so this tends to be too high.
Saving measured_saving(KernelCode& code, CycleModel& model, const Remedy& remedy) {
  const Ledger& ledger = code.ask<measure_kernel>();
  if (ledger.total <= 0) return {};
  const Alterations alterations = alterations_of(remedy);
  double saved = 0;
  for (const auto& [instruction, entry] : ledger.entries) {
    const auto found = alterations.find(instruction);
    if (found == alterations.end()) continue;
    if (found->second.is_ideal && model.facts(entry.step).has_unknown_address) return {};
    saved += saved_time(entry, found->second, model);
  }
  const double share = std::clamp(saved / ledger.total, 0.0, 1.0);
  return {share, share < remedy.least_share.value_or(minor_share), /*is_measured=*/true};
}

}  // namespace

Saving saving_of(KernelCode& code, const Remedy& remedy) {
  CycleModel* model = model_of(code);
  if (model == nullptr) return {};
  // A profile cannot show what other waves would do.
  const double waves = model->as_launched().waves_per_simd;
  if (code.kernel.measured && remedy.waves_per_simd.value_or(waves) == waves)
    return measured_saving(code, *model, remedy);
  Trial trial(code, *model, remedy);
  if (!trial.can_tell()) return {};
  const double share = trial.share({}, minor_share / 5);
  if (remedy.least_share) return {share, share < *remedy.least_share};
  const auto stays_minor = [&](const Doubt& doubt) {
    return trial.share(doubt, minor_share) < minor_share;
  };
  return {share, share < minor_share && llvm::all_of(doubts, stays_minor)};
}

Instructions spill_code(KernelCode& code) {
  Instructions all;
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index)
    for (const SpillMove& move : code.ask<find_spill_moves>(index).moves)
      all.push_back(&code.function(index).instructions[move.instruction]);
  return all;
}

std::optional<TripLoad> load_of_trip(KernelCode& code, std::size_t trip) {
  CycleModel* model = model_of(code);
  if (model == nullptr) return std::nullopt;
  return estimate_trip(code, *model, trip).load;
}

}  // namespace gfxocc::machine
