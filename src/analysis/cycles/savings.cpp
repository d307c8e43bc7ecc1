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
  /// A wave's cycles stay above this part of those as launched: only a shorter latency lowers them,
  /// and at most in proportion. A tenth is left for the chance in a run.
  double least_part = 0.9;

  [[nodiscard]] Conditions conditions(double waves) const {
    return {halves_waves && waves > 1 ? std::ceil(waves / 2) : waves, latency_factor};
  }
};
constexpr std::array doubts{Doubt{2, false}, Doubt{1, true}, Doubt{0.5, false, 0.45}};

/// Cycles come from a run of the model, or are bounded from below by the busiest pipe.
enum class Effort : std::uint8_t { bound, run };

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

  /// A share that is surely negligible is given as its upper bound, which takes no run of the cured
  /// code. Unrolled code can have hundreds of such conflicts.
  double share() {
    const double before = cycles_before({}, Effort::run);
    if (saves_less_than(minor_share / 5 * before)) return *bank_cycles_saved_ / before;
    return std::clamp(1 - (cycles_after({}, Effort::run) / before), 0.0, 1.0);
  }

  /// Makes only the runs that bounds cannot stand in for.
  bool stays_minor(const Doubt& doubt) {
    if (bank_cycles_saved_ &&
        (saves_less_than(minor_share * doubt.least_part * cycles_before({}, Effort::run)) ||
         saves_less_than(minor_share * cycles_before(doubt, Effort::bound))))
      return true;
    const double before = cycles_before(doubt, Effort::run);
    const auto is_minor = [&](Effort effort) {
      return 1 - (cycles_after(doubt, effort) / before) < minor_share;
    };
    return saves_less_than(minor_share * before) || is_minor(Effort::bound) ||
           is_minor(Effort::run);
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

  [[nodiscard]] bool saves_less_than(double cycles) const {
    return waves_after_ == waves_before_ && bank_cycles_saved_ && *bank_cycles_saved_ < cycles;
  }

  double cycles_before(const Doubt& doubt, Effort effort) {
    return cycles(doubt.conditions(waves_before_), [&](std::size_t trip, const Conditions& each) {
      return effort == Effort::run ? model_.per_trip(trip, each)
                                   : model_.least_per_trip(trip, each);
    });
  }

  double cycles_after(const Doubt& doubt, Effort effort) {
    return cycles(doubt.conditions(waves_after_), [&](std::size_t trip, const Conditions& each) {
      if (!is_altered_[trip] && (effort == Effort::run || waves_after_ == waves_before_))
        return model_.per_trip(trip, each);
      return effort == Effort::run ? model_.per_trip(trip, each, alterations_)
                                   : model_.least_per_trip(trip, each, alterations_);
    });
  }

  /// What a SIMD spends on all the runs of all trips, for each wave that it gets through.
  double cycles(const Conditions& conditions, const auto& per_trip) const {
    // Some SIMDs have a wave more than others. That cancels out unless the waves change.
    const double waves = conditions.waves_per_simd;
    const double extra = waves - std::floor(waves);
    const bool is_mixed = waves >= 1 && extra != 0 && waves_before_ != waves_after_;
    double sum = 0;
    for (std::size_t trip = 0; trip < trips_.size(); ++trip) {
      const auto rate = [&](double whole) {
        return whole / per_trip(trip, Conditions{whole, conditions.latency_factor});
      };
      sum += trips_[trip].runs /
             (is_mixed ? std::lerp(rate(std::floor(waves)), rate(std::ceil(waves)), extra)
                       : rate(waves));
    }
    return sum;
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
  const double share = trial.share();
  if (remedy.least_share) return {share, share < *remedy.least_share};
  const auto stays_minor = [&](const Doubt& doubt) { return trial.stays_minor(doubt); };
  return {share, share < minor_share && llvm::all_of(doubts, stays_minor)};
}

Instructions spill_code(KernelCode& code) {
  Instructions all;
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index)
    for (const SpillMove& move : code.ask<find_spill_moves>(index).moves)
      all.push_back(&code.function(index).instructions[move.instruction]);
  return all;
}

std::optional<TripLoad> load_of_main_trip(KernelCode& code) {
  CycleModel* model = model_of(code);
  if (model == nullptr) return std::nullopt;
  return estimate_trip(code, *model, 0).load;
}

}  // namespace gfxocc::machine
