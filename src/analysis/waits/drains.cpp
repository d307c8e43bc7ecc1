#include "analysis/waits/drains.hpp"

#include <algorithm>

#include "flow/dataflow.hpp"

namespace gfxocc::machine {
namespace {

class DrainFinder {
 public:
  DrainFinder(const DecodedFunction& function, const LoopBody& body, int generation)
      : body_(body), generation_(generation), result_{.drains = std::vector<Drains>(body.size())} {
    starts_.reserve(body.size() + 1);
    for (const BodyBlock& each : body) {
      starts_.push_back(events_.size());
      for (const Instruction& instruction : function.instructions_of(*each.block))
        if (instruction.operation->unit() != ExecutionUnit::valu)
          if (const auto event = counter_event_of(*instruction.operation, generation))
            events_.push_back(*event);
    }
    starts_.push_back(events_.size());
  }

  LoopDrains run() && {
    if (events_.empty()) return std::move(result_);
    std::vector at_start(body_.size(), PendingAccesses(generation_));
    solve_in_order(body_.size(), [&](BlockIndex place, Revisit revisit) {
      const PendingAccesses at_end = run_block(place, at_start[place]);
      const auto pass_to = [&](BlockIndex next) {
        if (at_start[next].join(at_end)) revisit(next);
      };
      std::ranges::for_each(body_[place].next, pass_to);
      if (body_[place].is_latch) pass_to(0);
    });
    return std::move(result_);
  }

 private:
  PendingAccesses run_block(BlockIndex place, PendingAccesses pending) {
    using enum CounterEvent::Kind;
    Drains& drains = result_.drains[place] = {};
    if (body_[place].is_own) note_in_flight(pending);
    for (std::size_t at = starts_[place]; at < starts_[place + 1]; ++at) {
      const CounterEvent& event = events_[at];
      if (event.kind == wait || event.kind == call) {
        const Drains more = pending.await(event);
        drains.full += more.full;
        drains.forced += more.forced;
      } else {
        pending.issue(event, event.kind == load);
        if (event.kind == load && body_[place].is_own) note_in_flight(pending);
      }
    }
    return pending;
  }

  void note_in_flight(const PendingAccesses& pending) {
    LoadsInFlight& most = result_.in_flight;
    most.vmem =
        std::max(most.vmem, pending.count(Counter::vector) + pending.count(Counter::sample));
    most.lds = std::max(most.lds, pending.count(Counter::lds));
    most.smem = std::max(most.smem, pending.count(Counter::scalar));
  }

  const LoopBody& body_;
  int generation_;
  std::vector<CounterEvent> events_;
  std::vector<std::size_t> starts_;  ///< By place in the body, its first event.
  LoopDrains result_;
};

}  // namespace

LoopDrains find_drains(const DecodedFunction& function, const LoopBody& body,
                       const Target& target) {
  return DrainFinder(function, body, target.generation).run();
}

}  // namespace gfxocc::machine
