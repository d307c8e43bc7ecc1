// A ledger by wait, by line, by inlined function and by instruction.
#include "analysis/cycles/breakdown.hpp"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "analysis/users_line.hpp"
#include "support/demangle.hpp"
#include "support/ranking.hpp"

namespace gfxocc::machine {
namespace {

class Breakdown {
 public:
  Breakdown(KernelCode& code, const Ledger& ledger, std::optional<double> per_trip)
      : code_(code), ledger_(ledger), per_trip_(per_trip) {}

  std::vector<WaitCycles> waits(const Trip& trip, const Ledger* estimate) {
    // Of a wait in a repeated loop, the last time is the one that is most like the others.
    llvm::DenseMap<const Instruction*, const PathWait*> ties;
    for (const PathWait& wait : trip.waits.waits)
      ties[trip.path.steps[wait.step].instruction] = &wait;

    const std::vector<NeededLoad> needs = find_needs(trip.path, trip.waits);
    std::vector<WaitCycles> rows;
    for (const auto& [instruction, entry] : ledger_.entries) {
      const PathWait* tie = ties.lookup(instruction);
      if (entry.step.operation().unit() != ExecutionUnit::wait && entry.passed_on == 0) continue;
      if (tie == nullptr && entry.stall == 0) continue;
      const double share = share_of(entry.stall);
      WaitCycles& row =
          rows.emplace_back(WaitCycles{point_of(entry.step).address, location_of(entry.step),
                                       entry.kind, cycles_of(share), share});
      if (estimate != nullptr && estimate->entries.contains(instruction))
        row.estimated_share = estimate->entries.lookup(instruction).stall / estimate->total;
      if (tie != nullptr) add_accesses(trip, needs, *tie, row);
    }
    sort_greatest_first(rows, &WaitCycles::share);
    return rows;
  }

  std::vector<LineCycles> lines() {
    struct Sums {
      double all = 0;
      WaitShares waiting;
    };
    std::map<Position, Sums> by_line;
    for (const auto& [instruction, entry] : ledger_.entries) {
      Sums& sums = by_line[users_position(entry.step)];
      sums.all += entry.charged();
      sums.waiting[entry.kind] += entry.stall - entry.passed_on;
      sums.waiting[entry.counter] += entry.received;
    }
    std::vector<LineCycles> rows;
    for (auto& [position, sums] : by_line) {
      const double share = share_of(sums.all);
      LineCycles& row = rows.emplace_back(
          LineCycles{code_.context.files.location_of(position), cycles_of(share), share});
      double most = 0;
      for (const WaitKind kind : all_wait_kinds) {
        row.waiting = std::min(row.waiting + share_of(sums.waiting[kind]), share);
        if (share_of(sums.waiting[kind]) <= most + 1e-6) continue;
        most = share_of(sums.waiting[kind]);
        row.waits_for = kind;
      }
    }
    sort_greatest_first(rows, &LineCycles::share);
    return rows;
  }

  std::vector<FunctionCycles> functions() {
    std::map<std::string, FunctionCycles> by_name;
    for (const auto& [instruction, entry] : ledger_.entries) {
      if (entry.charged() <= 0) continue;
      std::vector<Scope> scopes = code_.lines(entry.step.function).scopes_of(entry.step.index);
      for (Scope& scope : scopes) scope.function = demangled(scope.function);
      by_name[scopes.front().function].own_share += share_of(entry.charged());
      std::set<std::string_view> seen;
      for (const Scope& scope : scopes)
        if (seen.insert(scope.function).second)
          by_name[scope.function].share += share_of(entry.charged());
    }
    std::vector<FunctionCycles> rows;
    rows.reserve(by_name.size());
    for (const auto& [name, sums] : by_name)
      rows.push_back({name, std::min(sums.share, 1.0), std::min(sums.own_share, 1.0)});
    sort_greatest_first(rows, &FunctionCycles::share);
    return rows;
  }

  std::vector<InstructionCycles> instructions() {
    std::vector<const Entry*> entries;
    for (const auto& [instruction, entry] : ledger_.entries) entries.push_back(&entry);
    std::ranges::sort(entries, {}, [](const Entry* each) {
      return std::pair(each->step.function, each->step.index);
    });
    std::vector<InstructionCycles> rows;
    for (const Entry* entry : entries) {
      const PathStep& step = entry->step;
      const double share = share_of(entry->work + entry->stall);
      rows.push_back(
          {point_of(step).address, code_.context.files.location_of(point_of(step).position),
           code_.program().decoder().text(code_.function(step.function).code_of(*step.instruction),
                                          step.operation().banks),
           cycles_of(share), share, share_of(entry->stall)});
    }
    return rows;
  }

 private:
  void add_accesses(const Trip& trip, std::span<const NeededLoad> needs, const PathWait& wait,
                    WaitCycles& row) {
    std::set<std::pair<const Instruction*, int>> seen;
    for (const auto& retired : wait.retires) {
      for (const EarlierStep& each : retired) {
        const PathStep& step = trip.path.steps[each.step];
        if (!seen.emplace(step.instruction, each.trips_back).second) continue;
        const PathAccess& access = trip.waits.access_at(each.step);
        AwaitedAccess awaited{point_of(step).address, location_of(step), kind_of(access.counter),
                              each.trips_back,
                              trip.waits.work_between(each, wait.step).instructions};
        if (const auto needed = needs[trip.waits.place_of(each.step)].any)
          awaited.needs_address = point_of(trip.path.steps[needed->step]).address;
        (access.is_load ? row.loads : row.stores).push_back(std::move(awaited));
      }
    }
  }

  const ProgramPoint& point_of(const PathStep& step) {
    return code_.point_at(step.index, step.function);
  }
  /// The cycles of `expf` belong to the line that calls it, and not to one in HIP's headers.
  Location location_of(const PathStep& step) {
    const ProgramPoint& point = point_of(step);
    return users_line(code_, code_.context.files.location_of(point.position), point.address);
  }
  Position users_position(const PathStep& step) {
    const Location location = location_of(step);
    return location.file ? code_.context.files.position_of(location) : Position();
  }
  [[nodiscard]] double share_of(double amount) const {
    return ledger_.total > 0 ? std::clamp(amount / ledger_.total, 0.0, 1.0) : 0;
  }
  [[nodiscard]] std::optional<double> cycles_of(double share) const {
    return per_trip_ ? std::optional(share * *per_trip_) : std::nullopt;
  }

  KernelCode& code_;
  const Ledger& ledger_;
  std::optional<double> per_trip_;
};

}  // namespace

void break_down(KernelCode& code, const Trip& trip, const Ledger& ledger, const Ledger* estimate,
                Cycles& cycles) {
  Breakdown breakdown(code, ledger, cycles.per_trip);
  cycles.waits = breakdown.waits(trip, estimate);
  cycles.lines = breakdown.lines();
  cycles.functions = breakdown.functions();
  if (code.context.options.depth == PressureDepth::instructions)
    cycles.instructions = breakdown.instructions();
}

}  // namespace gfxocc::machine
