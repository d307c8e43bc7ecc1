// Time, instruction by instruction. The model and the user's profile each fill a ledger, and all
// that is reported is read from one, so the two cannot be summed up in different ways.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "analysis/cycles/model.hpp"

namespace gfxocc::machine {

/// In the ledger's own unit: cycles, or samples.
struct Entry {
  PathStep step;
  double work = 0;                  ///< Issuing, and its turn at a pipe.
  double stall = 0;                 ///< At a wait, at a barrier or at a full queue.
  WaitKind kind = WaitKind::issue;  ///< Of that stall.
  /// The stalls of waits pass to the accesses that they wait for.
  double passed_on = 0;
  double received = 0;
  WaitKind counter = WaitKind::vmem;  ///< Of an access.

  [[nodiscard]] double charged() const { return work + stall - passed_on + received; }
};

struct Ledger {
  llvm::MapVector<const Instruction*, Entry> entries;
  WaitShares waiting;  ///< Not yet divided by the total.
  double total = 0;

  Entry& at(const PathStep& step) {
    return entries.try_emplace(step.instruction, Entry{step}).first->second;
  }
  [[nodiscard]] WaitShares waiting_shares() const;
};

struct Estimate {
  TripLoad load;
  Ledger ledger;  ///< Of one trip of one wave.
};

/// `trip` is a place in the result of `find_trips`.
Estimate estimate_trip(KernelCode& code, CycleModel& model, std::size_t trip);

/// All that the profile has of the kernel and its callees. The kernel must have a profile.
Ledger measure_kernel(KernelCode& code);

WaitKind kind_of(Counter counter);

}  // namespace gfxocc::machine
