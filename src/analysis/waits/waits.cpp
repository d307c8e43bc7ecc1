// On one path a counter always holds the newest accesses that raised it, so its count says which
// they are.
#include "analysis/waits/waits.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

std::vector<Work> sum_work(IssueCosts* costs, const Path& path) {
  std::vector<Work> sums(path.steps.size() + 1);
  for (const auto& [step, each] : llvm::enumerate(path.steps)) {
    const IssueCost cost = costs != nullptr ? costs->of(each.operation()) : IssueCost();
    sums[step + 1] = {sums[step].instructions + 1,
                      sums[step].arithmetic_cycles + std::max(cost.valu, cost.matrix)};
  }
  return sums;
}

class WaitTier {
 public:
  WaitTier(KernelCode& code, const Path& path)
      : path_(path),
        pending_(code.kernel.compiled_for->generation),
        result_{.work_before = sum_work(code.issue_costs(), path)} {
    for (std::size_t step = 0; step < path.steps.size(); ++step)
      if (const auto event = event_at(step, code.kernel.compiled_for->generation))
        add(step, *event);
  }

  Waits run() && {
    // A counter that is never drained grows by an access in a trip at least, until it is full.
    for (int trip = 0; path_.region.loop && trip <= most_pending; ++trip) {
      const PendingAccesses before = pending_;
      go_round(/*records=*/false);
      if (pending_ == before) break;
    }
    go_round(/*records=*/true);
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::optional<CounterEvent> event_at(std::size_t step, int generation) const {
    const Operation& operation = path_.steps[step].operation();
    if (operation.unit() == ExecutionUnit::valu) return std::nullopt;
    // A wave keeps its slot until its stores are done.
    if (operation.flow == Flow::end) return CounterEvent{CounterEvent::Kind::call};
    // A callee on the path has waits of its own.
    if (operation.flow == Flow::call && path_.jumps_at(step)) return std::nullopt;
    return counter_event_of(operation, generation);
  }

  static bool is_access(const CounterEvent& event) {
    return event.kind == CounterEvent::Kind::load || event.kind == CounterEvent::Kind::other_access;
  }

  void add(std::size_t step, const CounterEvent& event) {
    events_.emplace_back(step, event);
    if (!is_access(event)) return;
    raisers_[event.counter].push_back(result_.accesses.size());
    if (event.is_flat) raisers_[Counter::lds].push_back(result_.accesses.size());
    result_.accesses.push_back(
        {step, event.counter, event.is_flat, event.kind == CounterEvent::Kind::load});
  }

  void go_round(bool records) {
    std::array<int, counter_count> raised{};
    for (const auto& [step, event] : events_) {
      if (is_access(event)) {
        pending_.issue(event, /*is_counted=*/true);
        ++raised[event.counter];
        raised[Counter::lds] += event.is_flat ? 1 : 0;
        continue;
      }
      const PendingAccesses before = pending_;
      pending_.await(event);
      if (records) record(step, before, raised);
    }
  }

  /// `raised` is by counter, how often this trip has raised it so far.
  void record(std::size_t step, const PendingAccesses& before,
              const std::array<int, counter_count>& raised) {
    PathWait wait{step};
    for (int number = 0; number < counter_count; ++number) {
      const auto counter = static_cast<Counter>(number);
      const auto in_a_trip = static_cast<int>(raisers_[counter].size());
      wait.leaves[counter] = pending_.count(counter);
      for (int age = before.count(counter); age > pending_.count(counter); --age) {
        const int trips_back = ceil_div(std::max(age - raised[counter], 0), in_a_trip);
        PathAccess& access =
            result_.accesses[raisers_[counter][raised[counter] - age + (trips_back * in_a_trip)]];
        wait.retires[counter].push_back({access.step, trips_back});
        if (access.counter != counter) continue;
        access.wait = result_.waits.size();
        access.trips_ahead = trips_back;
        access.work_until_wait = result_.work_between({access.step, trips_back}, step);
      }
    }
    if (llvm::any_of(wait.retires, [](const auto& each) { return !each.empty(); }))
      result_.waits.push_back(std::move(wait));
  }

  const Path& path_;
  std::vector<std::pair<std::size_t, CounterEvent>> events_;
  std::array<std::vector<std::size_t>, counter_count> raisers_;  ///< Places in `accesses`.
  PendingAccesses pending_;
  Waits result_;
};

}  // namespace

std::size_t Waits::place_of(std::size_t step) const {
  return std::ranges::lower_bound(accesses, step, {}, &PathAccess::step) - accesses.begin();
}

Work Waits::work_between(EarlierStep from, std::size_t to) const {
  const auto between = [&](std::int64_t Work::* part) {
    return (from.trips_back * work_before.back().*part) + work_before[to].*part -
           work_before[from.step + 1].*part;
  };
  return {between(&Work::instructions), between(&Work::arithmetic_cycles)};
}

Waits tie_waits(KernelCode& code, const Path& path) { return WaitTier(code, path).run(); }

}  // namespace gfxocc::machine
