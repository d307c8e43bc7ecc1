// Each counter is a queue, and a wait for n retires all but its newest n. Scalar loads return in
// any order, and so do flat accesses up to gfx9: with one pending, only a wait for 0 proves
// anything. The rules are those of LLVM's SIInsertWaitcnts.
#include "analysis/loops/waits.hpp"

#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

#include "flow/dataflow.hpp"
#include "isa/counters.hpp"

namespace gfxocc::machine {
namespace {

using enum CounterEvent::Counter;
using Event = CounterEvent;

constexpr int most_pending = 63;  // The widest counter has six bits.

struct Queue {
  std::uint64_t loads = 0;  ///< The places that may hold a load, the newest lowest.
  std::uint8_t load_count = 0;
  bool is_busy = false;
  bool is_unordered = false;

  void push(bool is_load, bool unordered) {
    loads = loads << 1 | (is_load ? 1 : 0);
    load_count = std::min(load_count + (is_load ? 1 : 0), most_pending);
    is_busy = true;
    is_unordered = is_unordered || unordered;
  }

  void keep_newest(int count) {
    loads &= llvm::maskTrailingOnes<std::uint64_t>(std::min(count, 64));
    load_count = std::min<int>(load_count, std::popcount(loads));
  }

  /// Returns whether it grew.
  bool join(const Queue& other) {
    const Queue both{loads | other.loads, std::max(load_count, other.load_count),
                     is_busy || other.is_busy, is_unordered || other.is_unordered};
    return std::exchange(*this, both) != both;
  }

  bool operator==(const Queue&) const = default;
};

using Queues = std::array<Queue, counter_count>;

class WaitFollower {
 public:
  WaitFollower(const DecodedFunction& function, const LoopBody& body, int generation)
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

  Waits run() && {
    if (events_.empty()) return std::move(result_);
    std::vector<Queues> at_start(body_.size());
    solve_in_order(body_.size(), [&](BlockIndex place, Revisit revisit) {
      const Queues at_end = run_block(place, at_start[place]);
      const auto pass_to = [&](BlockIndex next) {
        for (int counter = 0; counter < counter_count; ++counter)
          if (at_end[counter].is_busy && at_start[next][counter].join(at_end[counter]))
            revisit(next);
      };
      std::ranges::for_each(body_[place].next, pass_to);
      if (body_[place].is_latch) pass_to(0);
    });
    return std::move(result_);
  }

 private:
  Queues run_block(BlockIndex place, Queues queues) {
    Drains& drains = result_.drains[place] = {};
    if (body_[place].is_own) note_in_flight(queues);
    for (std::size_t at = starts_[place]; at < starts_[place + 1]; ++at) {
      const Event& event = events_[at];
      if (event.kind == Event::Kind::call) {
        queues = {};  // A callee waits for everything.
      } else if (event.kind == Event::Kind::wait) {
        wait(event, queues, drains);
      } else {
        const bool is_load = event.kind == Event::Kind::load;
        const bool unordered = event.counter == scalar || (event.is_flat && generation_ < 10);
        queues[event.counter].push(is_load, unordered);
        if (event.is_flat) queues[lds].push(is_load, unordered);
        if (is_load && body_[place].is_own) note_in_flight(queues);
      }
    }
    return queues;
  }

  void wait(const Event& event, Queues& queues, Drains& drains) const {
    bool is_drain = false;
    bool is_forced = false;
    for (int counter = 0; counter < counter_count; ++counter) {
      Queue& queue = queues[counter];
      if (event.limits[counter] == Event::no_wait || !queue.is_busy) continue;
      if (event.limits[counter] == 0) {
        is_drain = true;
        is_forced = is_forced || queue.is_unordered;
        queue = {};
      } else if (!queue.is_unordered &&
                 (counter != lds || generation_ >= 12 || !queues[scalar].is_busy)) {
        queue.keep_newest(event.limits[counter]);
      }
    }
    drains.full += is_drain ? 1 : 0;
    drains.forced += is_forced ? 1 : 0;
  }

  void note_in_flight(const Queues& queues) {
    LoadsInFlight& most = result_.in_flight;
    most.vmem = std::max(most.vmem, queues[vector].load_count + queues[sample].load_count);
    most.lds = std::max<int>(most.lds, queues[lds].load_count);
    most.smem = std::max<int>(most.smem, queues[scalar].load_count);
  }

  const LoopBody& body_;
  int generation_;
  std::vector<Event> events_;
  std::vector<std::size_t> starts_;  ///< By place in the body, its first event.
  Waits result_;
};

}  // namespace

Waits follow_waits(const DecodedFunction& function, const LoopBody& body, const Target& target) {
  return WaitFollower(function, body, target.generation).run();
}

}  // namespace gfxocc::machine
