#include "analysis/waits/pending.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <bit>

namespace gfxocc::machine {

void PendingAccesses::issue(const CounterEvent& access, bool is_counted) {
  const auto push = [&](Queue& queue) {
    queue.places = queue.places << 1 | (is_counted ? 1 : 0);
    queue.count = std::min(queue.count + (is_counted ? 1 : 0), most_pending);
    queue.is_busy = true;
    queue.is_unordered = queue.is_unordered || access.counter == Counter::scalar ||
                         (access.is_flat && generation_ < 10);
  };
  push(queues_[access.counter]);
  if (access.is_flat) push(queues_[Counter::lds]);
}

Drains PendingAccesses::await(const CounterEvent& event) {
  Drains drains;
  if (event.kind == CounterEvent::Kind::call) {
    queues_ = {};
    return drains;
  }
  for (int counter = 0; counter < counter_count; ++counter) {
    Queue& queue = queues_[counter];
    const int limit = event.limits[counter];
    if (limit == CounterEvent::no_wait || !queue.is_busy) continue;
    if (limit == 0) {
      drains = {.full = 1, .forced = queue.is_unordered ? 1 : drains.forced};
      queue = {};
    } else if (!queue.is_unordered && (counter != Counter::lds || generation_ >= 12 ||
                                       !queues_[Counter::scalar].is_busy)) {
      queue.places &= llvm::maskTrailingOnes<std::uint64_t>(std::min(limit, 64));
      queue.count = std::min<int>(queue.count, std::popcount(queue.places));
    }
  }
  return drains;
}

bool PendingAccesses::join(const PendingAccesses& other) {
  bool grew = false;
  for (const auto& [queue, more] : llvm::zip(queues_, other.queues_)) {
    const Queue both{queue.places | more.places, std::max(queue.count, more.count),
                     queue.is_busy || more.is_busy, queue.is_unordered || more.is_unordered};
    grew = std::exchange(queue, both) != both || grew;
  }
  return grew;
}

}  // namespace gfxocc::machine
