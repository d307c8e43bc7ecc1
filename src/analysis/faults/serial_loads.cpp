// Loads that are awaited one after the other although none needs another's data. A path through the
// code falls into rounds, each of which issues some loads and then waits until all are back:
//
//     global_load_dword v4, ...  ;  s_waitcnt vmcnt(0)       round 1
//     global_store_dword ...                                 it may alias the next load
//     global_load_dword v4, ...  ;  s_waitcnt vmcnt(0)       round 2
//
// A load's depth is the number of loads that must finish, one after the other, before its address
// and its guard are known. Loads of one depth could share a round.
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/cycles/hot_code.hpp"
#include "analysis/faults/rules.hpp"
#include "isa/ordering.hpp"

namespace gfxocc::machine {
namespace {

/// Fewer rounds than this are not worth an edit.
constexpr int least_rounds = 3;
/// With more loads in each round, it is the registers that set their number.
constexpr int most_loads_in_a_round = 4;
/// The model takes every condition to hold, but those of a halo hold for few waves.
constexpr double least_share_under_guards = 0.25;

/// Loads with no barrier, fence or call between them, so that they could be moved together.
struct Series {
  std::vector<Sites> by_depth;
  Sites late;  ///< Those that could join an earlier round.
  int loads = 0;
  int rounds = 0;
  int after_guard = 0;  ///< Rounds that start in a block of their own.
  int after_store = 0;

  [[nodiscard]] bool is_serial() const {
    return rounds >= least_rounds && rounds >= 2 * std::ssize(by_depth) &&
           loads <= most_loads_in_a_round * rounds;
  }
  /// Whether so many rounds are most of them.
  [[nodiscard]] bool is_caused_by(int count) const { return 2 * count >= rounds - 1; }
  [[nodiscard]] double waste() const {
    return late.front().runs * static_cast<double>(rounds - std::ssize(by_depth));
  }
};

bool pins_loads(const Kernel& kernel, const Operation& operation) {
  if (operation.unit() == ExecutionUnit::barrier || operation.flow == Flow::call ||
      operation.flow == Flow::jump_to_register)
    return true;
  if (operation.unit() != ExecutionUnit::vmem) return false;
  return !operation.memory || operation.memory->kind == AccessKind::atomic ||
         (loads_global_memory(kernel, operation) &&
          is_ordered_load(operation, *kernel.compiled_for));
}

/// Each round but the last ends in a wait of its own.
bool may_have_rounds(const Waits& waits) {
  llvm::SmallDenseSet<std::size_t> ends;
  for (const PathAccess& access : waits.accesses)
    if (access.is_load && access.is_vmem() && access.wait) ends.insert(*access.wait);
  return ends.size() + 1 >= least_rounds;
}

/// Cuts the path of a trip into series, and keeps those that are serial.
class SeriesFinder {
 public:
  SeriesFinder(KernelCode& code, const Trip& trip, std::vector<Series>& found)
      : code_(code), trip_(trip), needs_(find_needs(trip.path, trip.waits)), found_(found) {}

  void run() {
    for (const auto& [step, each] : llvm::enumerate(trip_.path.steps)) {
      const Operation& operation = each.operation();
      if (pins_loads(code_.kernel, operation) || is_in_another_loop(each))
        finish();
      else if (loads_global_memory(code_.kernel, operation))
        take_load(step);
      else if (accesses_global_memory(code_.kernel, operation))
        has_stored_ = true;
      else if (operation.exec != ExecChange::none)
        follow_arms(operation);
    }
    finish();
  }

 private:
  /// Every loop has a branch. One that runs between two loads takes longer than their waits do.
  [[nodiscard]] bool is_in_another_loop(const PathStep& step) const {
    return series_.loads > 0 && step.operation().flow != Flow::next &&
           step.function == last_.function &&
           loop_of(code_, site_of(code_, step)) != loop_of(code_, last_);
  }

  /// A lane takes only one arm of an if-else, so loads in both arms are no series.
  void follow_arms(const Operation& operation) {
    if (operation.exec == ExecChange::opens_else || operation.exec == ExecChange::enters_else)
      other_arm_loads_ = this_arm_loads_;
    else if (operation.exec == ExecChange::widens)
      other_arm_loads_ = false;
    else if (operation.saves_exec)
      this_arm_loads_ = false;
  }

  void take_load(std::size_t step) {
    const Site load = site_of(code_, trip_.path.steps[step]);
    const bool repeats = !seen_.insert(trip_.path.steps[step].instruction).second;
    if (repeats || std::exchange(other_arm_loads_, false) ||
        (series_.loads > 0 && loop_of(code_, load) != loop_of(code_, last_)))
      finish();
    if (repeats) return;

    const PathAccess& access = trip_.waits.access_at(step);
    if (series_.loads == 0 || step > end_of_round_) {
      series_.after_guard += series_.loads > 0 && last_.block != load.block ? 1 : 0;
      series_.after_store += series_.loads > 0 && has_stored_ ? 1 : 0;
      ++series_.rounds;
      known_depths_ = series_.by_depth.size();
    }
    const bool is_awaited = access.wait && access.trips_ahead == 0;
    end_of_round_ = is_awaited ? trip_.waits.waits[*access.wait].step : SIZE_MAX;

    std::size_t depth = 0;
    if (const auto needed = needs_[trip_.waits.place_of(step)].vmem;
        needed && needed->trips_back == 0 && depths_.contains(needed->step))
      depth = depths_[needed->step] + 1;
    depths_[step] = depth;
    if (depth == series_.by_depth.size()) series_.by_depth.emplace_back();
    series_.by_depth[depth].push_back(load);
    if (depth < known_depths_) series_.late.push_back(load);
    ++series_.loads;
    last_ = load;
    has_stored_ = false;
    this_arm_loads_ = true;
  }

  void finish() {
    if (series_.is_serial()) found_.push_back(series_);
    series_ = {};
    depths_.clear();
  }

  KernelCode& code_;
  const Trip& trip_;
  std::vector<NeededLoad> needs_;
  std::vector<Series>& found_;
  llvm::DenseSet<const Instruction*> seen_;  ///< A path repeats the loops whose trips are fixed.
  Series series_;
  std::map<std::size_t, std::size_t> depths_;  ///< By step.
  std::size_t known_depths_ = 0;               ///< Those of the rounds before this one.
  std::size_t end_of_round_ = 0;
  Site last_;
  bool has_stored_ = false;
  bool this_arm_loads_ = false;
  bool other_arm_loads_ = false;
};

Remedies cures_of_serial_loads(const Series& series) {
  const std::string_view price = " Each load that is under way needs registers of its own.";
  Remedies remedies{
      .assembly = concat("Issue the loads together, and wait for each only where its data is used.",
                         price)};
  if (series.is_caused_by(series.after_guard)) {
    remedies.source =
        "A condition lies between each load and the next, so the compiler cannot start the next "
        "one early. First load all the values into local variables without conditions, with an "
        "index that is always valid, such as min(i, n - 1). Then apply the conditions where the "
        "values are used.";
  } else if (series.is_caused_by(series.after_store)) {
    remedies.source =
        "A store lies between each load and the next, and the compiler must assume that it changes "
        "what that load reads. If it does not, load all the values into local variables before the "
        "first store, or mark pointers to separate arrays __restrict__.";
  } else {
    remedies.source =
        "Load all the values into local variables first, and put __builtin_amdgcn_sched_barrier(0) "
        "after the loads, so that the compiler leaves them together.";
  }
  remedies.source += price;
  if (series.is_caused_by(series.after_store))
    remedies.triton = concat(
        "Put every tl.load before the first tl.store, if they touch different elements.", price);
  return remedies;
}

}  // namespace

void advise_on_serial_loads(const Subject& s, KernelCode& code, Pieces& pieces) {
  // A kernel that spills has no registers for more loads.
  if (s.kernel.vgpr_spills > 0) return;
  const auto is_load = [&](const Site& each) {
    return loads_global_memory(s.kernel, *each.operation);
  };
  if (llvm::count_if(hot_code(code), is_load) < least_rounds) return;
  std::vector<Series> all;
  for (const Trip& trip : code.ask<find_trips>())
    if (may_have_rounds(trip.waits)) SeriesFinder(code, trip, all).run();
  // What all lanes read alike is mostly a small table, which comes from a cache.
  std::erase_if(all, [&](const Series& series) {
    return llvm::all_of(series.late, [&](const Site& load) {
      const MemoryInstruction* addresses = addresses_of(code, load);
      return addresses != nullptr && addresses->stride == 0;
    });
  });
  if (all.empty()) return;

  Sites late;
  Remedy remedy{.least_share = advising::least_share_for_rework};
  for (const Series& series : all) {
    llvm::append_range(late, series.late);
    for (const Sites& loads : series.by_depth)
      remedy.issued_together.push_back(instructions_of(code, loads));
  }
  const Series& worst = *std::ranges::max_element(all, {}, &Series::waste);
  const auto needed = static_cast<int>(worst.by_depth.size());
  Advice advice = advice_at(s, code, AdviceCode::serial_loads, on_busiest_line(code, worst.late));
  advice.finding = "Loads that could be under way together wait for each other";
  advice.evidence = {concat("For ", worst.loads, " loads, a thread waits for global memory ",
                            worst.rounds, " times in a row. ",
                            needed == 1
                                ? "No address or condition depends on another of these loads."
                                : "Only some of them depend on an earlier one.")};
  name_other_lines(code, late, advice);
  advice.outcome = concat(amount(needed, "wait"), " for memory instead of ", worst.rounds);

  if (worst.is_caused_by(worst.after_guard)) remedy.least_share = least_share_under_guards;
  weigh_remedy(code, remedy, advice);
  give(s, pieces, advice, cures_of_serial_loads(worst));
}

}  // namespace gfxocc::machine
