// What a wave's counters hold. Each is a queue, and a wait for n retires all but its newest n.
// Scalar loads return in any order, and so do flat accesses up to gfx9: with one pending, only a
// wait for 0 proves anything. The rules are those of LLVM's SIInsertWaitcnts, and stand only here.
#pragma once

#include "isa/counters.hpp"

namespace gfxocc::machine {

using Counter = CounterEvent::Counter;
inline constexpr int counter_count = CounterEvent::counter_count;
inline constexpr int most_pending = 63;  ///< The widest counter has six bits.

/// Waits for 0 with something pending.
struct Drains {
  int full = 0;
  int forced = 0;  ///< Those of them where no other count would prove anything.
};

class PendingAccesses {
 public:
  explicit PendingAccesses(int generation) : generation_(generation) {}

  /// An access that is not counted still takes a place in its queue.
  void issue(const CounterEvent& access, bool is_counted);
  /// Takes a wait, or a call, whose callee waits for everything.
  Drains await(const CounterEvent& event);
  /// Adds what may be pending on another path. Returns whether that is more.
  bool join(const PendingAccesses& other);

  [[nodiscard]] int count(Counter counter) const { return queues_[counter].count; }
  bool operator==(const PendingAccesses&) const = default;

 private:
  struct Queue {
    std::uint64_t places = 0;  ///< Those that may hold a counted access, the newest lowest.
    std::uint8_t count = 0;
    bool is_busy = false;
    bool is_unordered = false;
    bool operator==(const Queue&) const = default;
  };

  std::array<Queue, counter_count> queues_{};
  int generation_;
};

}  // namespace gfxocc::machine
