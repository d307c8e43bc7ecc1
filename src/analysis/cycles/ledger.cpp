#include "analysis/cycles/ledger.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/cycles/profile.hpp"
#include "support/ranking.hpp"

namespace gfxocc::machine {
namespace {

double pipe_time_of(const Price& price) {
  return std::max({price.issue.valu, price.issue.matrix, price.issue.transcendental});
}

void add_stall(Ledger& ledger, Entry& entry, WaitKind kind, double stall) {
  if (stall >= entry.stall) entry.kind = kind;
  entry.stall += stall;
  ledger.waiting[kind] += stall;
}

/// A profile does not say which counter a wait stalled for, so it is taken to be the slowest.
constexpr std::array slowest_first{Counter::vector, Counter::sample, Counter::store,
                                   Counter::scalar, Counter::lds};

class ProfileReader {
 public:
  explicit ProfileReader(KernelCode& code)
      : code_(code), generation_(code.kernel.compiled_for->generation) {}

  Ledger run() && {
    for (FunctionIndex index = 0; index < code_.calls().functions.size(); ++index)
      for (const Block& block : code_.function(index).graph.blocks)
        if (block.is_reachable) add_block(index, block);
    // Inner loops first, where a wait is seen with what earlier trips have issued.
    std::vector<const Trip*> trips;
    for (const Trip& trip : code_.ask<find_trips>()) trips.push_back(&trip);
    sort_greatest_first(trips, &Trip::runs);
    for (const Trip* trip : trips) pass_stalls_on(trip->path, trip->waits);
    for (const Path& block : blocks_with_waits_) pass_stalls_on(block, tie_waits(code_, block));

    for (const auto& [instruction, entry] : ledger_.entries) {
      ledger_.total += entry.work + entry.stall;
      ledger_.waiting[entry.kind] += entry.stall;
    }
    return std::move(ledger_);
  }

 private:
  void add_block(FunctionIndex index, const Block& block) {
    Path path{{index}};
    bool has_wait = false;
    for (std::size_t at = block.first; at < block.end; ++at) {
      const PathStep step{&code_.function(index).instructions[at], index, at};
      path.steps.push_back(step);
      const MeasuredInstruction* row = measured_at(code_, index, at);
      if (row == nullptr || row->time == 0) continue;
      add_row(ledger_.at(step), *row);
      has_wait = has_wait || step.operation().unit() == ExecutionUnit::wait;
    }
    if (has_wait) blocks_with_waits_.push_back(std::move(path));
  }

  void add_row(Entry& entry, const MeasuredInstruction& row) const {
    const Operation& operation = entry.step.operation();
    const ExecutionUnit unit = operation.unit();
    const int turn = generation_ < 10 ? 4 : 1;
    if (unit == ExecutionUnit::wait || unit == ExecutionUnit::barrier) {
      // A wait that is met still takes its turn, and RDNA does not call a barrier's time a stall.
      entry.stall = std::max(row.time - (row.hits * turn), 0.0);
      entry.kind = unit == ExecutionUnit::barrier ? WaitKind::barrier : slowest_counter(operation);
    } else if (operation.flow == Flow::end) {
      // The gap before it is the wait for the wave's last stores.
      entry.stall = std::max(row.time - (row.hits * turn), 0.0);
      entry.kind = WaitKind::vmem;
    } else if (unit == ExecutionUnit::lds || unit == ExecutionUnit::vmem) {
      entry.stall = std::min(row.stall, row.time);
    }
    entry.work = row.time - entry.stall;
  }

  [[nodiscard]] WaitKind slowest_counter(const Operation& wait) const {
    const CounterEvent event = *counter_event_of(wait, generation_);
    const auto is_awaited = [&](Counter counter) {
      return event.limits[counter] != CounterEvent::no_wait;
    };
    // Before gfx12 one field stands for both, and in hot code it mostly means LDS.
    if (llvm::none_of(llvm::drop_end(slowest_first, 2), is_awaited))
      return is_awaited(Counter::lds) ? WaitKind::lds : WaitKind::smem;
    return WaitKind::vmem;
  }

  /// Nor does it say which access came back last, so the stall is divided among them.
  void pass_stalls_on(const Path& path, const Waits& waits) {
    for (const PathWait& wait : waits.waits) {
      const PathStep& step = path.steps[wait.step];
      if (!ledger_.entries.contains(step.instruction) || !tied_.insert(step.instruction).second)
        continue;
      const Counter counter =
          *llvm::find_if(slowest_first, [&](Counter each) { return !wait.retires[each].empty(); });
      Entry& entry = ledger_.at(step);
      entry.kind = kind_of(counter);
      const double stall = entry.passed_on = entry.stall;
      for (const EarlierStep& each : wait.retires[counter]) {
        Entry& access = ledger_.at(path.steps[each.step]);
        access.counter = kind_of(counter);
        access.received += stall / static_cast<double>(wait.retires[counter].size());
      }
    }
  }

  KernelCode& code_;
  int generation_;
  Ledger ledger_;
  std::vector<Path> blocks_with_waits_;  ///< For the waits that lie on no trip's path.
  llvm::DenseSet<const Instruction*> tied_;
};

}  // namespace

WaitKind kind_of(Counter counter) {
  if (counter == Counter::lds) return WaitKind::lds;
  return counter == Counter::scalar ? WaitKind::smem : WaitKind::vmem;
}

WaitShares Ledger::waiting_shares() const {
  WaitShares shares = waiting;
  for (const WaitKind kind : all_wait_kinds) shares[kind] = total > 0 ? shares[kind] / total : 0;
  return shares;
}

Estimate estimate_trip(KernelCode& code, CycleModel& model, std::size_t trip) {
  const std::vector<Price> prices = model.prices(trip, model.as_launched());
  const SteadyState state =
      run_simd(prices, model.residents(model.as_launched()), model.rules().shared);
  // Which wave loses a contest for a pipe is chance. So all that is lost there is shared out among
  // the instructions by how long each holds the pipe.
  double held = 0;
  double lost = 0;
  for (const auto& [price, time] : llvm::zip(prices, state.steps)) {
    held += pipe_time_of(price);
    lost += pipe_time_of(price) > 0 ? time.stall : 0;
  }
  Ledger ledger;
  for (const auto& [step, price, time] :
       llvm::zip(code.ask<find_trips>()[trip].path.steps, prices, state.steps)) {
    Entry& entry = ledger.at(step);
    entry.work += price.issue.hold;
    entry.received += time.blamed;
    if (price.raises) entry.counter = kind_of(*price.raises);
    if (price.is_wait) {
      entry.passed_on += time.stall;
      for (const Counter counter : llvm::reverse(slowest_first))
        if (price.leaves[counter] != CounterEvent::no_wait)
          add_stall(ledger, entry, kind_of(counter), time.stall_by_counter[counter]);
    } else if (price.issue.joins_waves) {
      add_stall(ledger, entry, WaitKind::barrier, time.stall);
    } else if (price.lds > 0 || price.vmem > 0) {
      add_stall(ledger, entry, WaitKind::issue, time.stall);
    } else {
      entry.work += pipe_time_of(price) > 0 ? lost * pipe_time_of(price) / held : time.stall;
    }
  }
  for (const auto& [instruction, entry] : ledger.entries) ledger.total += entry.work + entry.stall;
  return {{state.per_trip, state.busy, ledger.waiting_shares()}, std::move(ledger)};
}

Ledger measure_kernel(KernelCode& code) { return ProfileReader(code).run(); }

}  // namespace gfxocc::machine
