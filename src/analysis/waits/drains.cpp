#include "analysis/waits/drains.hpp"

#include <algorithm>
#include <span>

#include "flow/dataflow.hpp"

namespace gfxocc::machine {
namespace {

void note_in_flight(const PendingAccesses& pending, LoadsInFlight& most) {
  most.vmem = std::max(most.vmem, pending.count(Counter::vector) + pending.count(Counter::sample));
  most.lds = std::max(most.lds, pending.count(Counter::lds));
  most.smem = std::max(most.smem, pending.count(Counter::scalar));
}

/// Takes `pending` from the start of a block to its end. `most` is null in an inner loop.
Drains run_events(std::span<const CounterEvent> events, PendingAccesses& pending,
                  LoadsInFlight* most) {
  using enum CounterEvent::Kind;
  Drains drains;
  if (most != nullptr) note_in_flight(pending, *most);
  for (const CounterEvent& event : events) {
    if (event.kind == wait || event.kind == call) {
      const Drains more = pending.await(event);
      drains.full += more.full;
      drains.forced += more.forced;
    } else {
      pending.issue(event, event.kind == load);
      if (event.kind == load && most != nullptr) note_in_flight(pending, *most);
    }
  }
  return drains;
}

}  // namespace

LoopDrains find_drains(const DecodedFunction& function, const LoopBody& body,
                       const Target& target) {
  std::vector<CounterEvent> events;
  std::vector<std::size_t> starts(body.size() + 1);  // By place in the body, its first event.
  for (std::size_t place = 0; place < body.size(); ++place) {
    for (const Instruction& instruction : function.instructions_of(*body[place].block))
      if (instruction.operation->unit() != ExecutionUnit::valu)
        if (const auto event = counter_event_of(*instruction.operation, target.generation))
          events.push_back(*event);
    starts[place + 1] = events.size();
  }
  LoopDrains result{.drains = std::vector<Drains>(body.size())};
  if (events.empty()) return result;

  std::vector at_start(body.size(), PendingAccesses(target.generation));
  solve_in_order(body.size(), [&](BlockIndex place, Revisit revisit) {
    PendingAccesses pending = at_start[place];
    result.drains[place] =
        run_events({events.data() + starts[place], events.data() + starts[place + 1]}, pending,
                   body[place].is_own ? &result.in_flight : nullptr);
    const auto pass_to = [&](BlockIndex next) {
      if (at_start[next].join(pending)) revisit(next);
    };
    std::ranges::for_each(body[place].next, pass_to);
    if (body[place].is_latch) pass_to(0);
  });
  return result;
}

}  // namespace gfxocc::machine
