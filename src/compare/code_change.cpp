#include "gfxocc/code_change.hpp"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "compare/conflict_changes.hpp"
#include "compare/line_pairing.hpp"

namespace gfxocc {
namespace {

using LinePairs = std::map<LineKey, LineKey>;

std::map<LineKey, LineFacts> lines_of(const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  std::map<LineKey, LineFacts> lines;
  const auto at = [&](const Location& location) -> LineFacts& {
    return lines.try_emplace(key_of(location), LineFacts{location}).first->second;
  };
  for (const LinePressure& line : pressure.lines) at(line.location).total_vgprs = line.total_vgprs;
  for (const LiveGroup& group : pressure.live_from)
    if (group.location.file) at(group.location).registers += group.registers;
  for (const Spill& spill : spills_of(kernel))
    if (spill.location.file)
      at(spill.location).spills.*count_of(spill.kind) += spill.stores + spill.loads;
  return lines;
}

/// What a line gained, the dearest first. What is live at a line that came or went is no gain of
/// it.
std::array<int, 5> gains_of(const LineChange& change) {
  const LineFacts before = change.before.value_or(LineFacts());
  const LineFacts after = change.after.value_or(LineFacts());
  return {after.spills.scratch - before.spills.scratch, after.registers - before.registers,
          after.spills.agpr - before.spills.agpr, after.spills.lane - before.spills.lane,
          before.total_vgprs && after.total_vgprs ? *after.total_vgprs - *before.total_vgprs : 0};
}

std::vector<LineChange> compare_lines(const Kernel& before, const Kernel& after,
                                      const LinePairs& pairs) {
  std::vector<LineChange> changes;
  std::map<LineKey, LineFacts> new_lines = lines_of(after);
  for (const auto& [key, old_line] : lines_of(before)) {
    LineChange& change = changes.emplace_back(LineChange{old_line});
    if (const auto pair = pairs.find(key); pair != pairs.end())
      if (const auto partner = new_lines.extract(pair->second)) change.after = partner.mapped();
  }
  for (const auto& [key, new_line] : new_lines) changes.push_back({std::nullopt, new_line});
  std::erase_if(changes,
                [](const LineChange& change) { return gains_of(change) == std::array<int, 5>(); });
  std::ranges::sort(changes, {}, [](const LineChange& change) {
    const auto [scratch, registers, agpr, lane, live] = gains_of(change);
    return std::tuple(-std::abs(scratch) - std::abs(registers), -std::abs(agpr) - std::abs(lane),
                      -std::abs(live), !change.after,
                      key_of((change.after ? change.after : change.before)->location));
  });
  return changes;
}

class LoopPairing {
 public:
  LoopPairing(const Loops& before, const Loops& after) {
    for (const LoopFacts& loop : before.all) gone_.push_back(&loop);
    for (const LoopFacts& loop : after.all) changes_.push_back({nullptr, &loop});
  }

  /// Pairs the loops that are left and have equal keys, in order. With `needs_as_many`, only if
  /// both sides have the same number of them.
  void pair_by(const auto& old_key, const auto& new_key, bool needs_as_many = false) {
    using Key = decltype(old_key(LoopFacts()))::value_type;
    std::map<Key, std::pair<std::vector<const LoopFacts**>, std::vector<LoopChange*>>> groups;
    for (const LoopFacts*& loop : gone_)
      if (const auto key = old_key(*loop)) groups[*key].first.push_back(&loop);
    for (LoopChange& change : changes_)
      if (const auto key = new_key(*change.after); key && change.before == nullptr)
        groups[*key].second.push_back(&change);
    for (const auto& [key, group] : groups)
      if (!needs_as_many || group.first.size() == group.second.size())
        for (const auto& [loop, change] : llvm::zip(group.first, group.second))
          change->before = std::exchange(*loop, nullptr);
    std::erase(gone_, nullptr);
  }

  std::vector<LoopChange> take_changes() && {
    const auto facts = [](const LoopFacts& loop) {
      return std::tie(loop.depth, loop.trips, loop.peak, loop.most, loop.loads_in_flight);
    };
    std::erase_if(changes_, [&](const LoopChange& change) {
      return change.before != nullptr && facts(*change.before) == facts(*change.after);
    });
    for (const LoopFacts* loop : gone_) changes_.push_back({loop, nullptr});
    return std::move(changes_);
  }

 private:
  std::vector<const LoopFacts*> gone_;
  std::vector<LoopChange> changes_;
};

std::vector<LoopChange> compare_loops(const Loops& before, const Loops& after,
                                      const LinePairs& pairs) {
  using L = const LoopFacts&;
  const auto line = [](L loop) {
    return loop.location.file ? std::optional(key_of(loop.location)) : std::nullopt;
  };
  const auto moved_line = [&](L loop) {
    const auto pair = loop.location.file ? pairs.find(key_of(loop.location)) : pairs.end();
    return pair != pairs.end() ? std::optional(pair->second) : std::nullopt;
  };
  // One statement can make several loops, such as an unrolled one and its remainder.
  const auto with_main = [](auto key) {
    return [key](L loop) { return loop.main ? key(loop) : std::nullopt; };
  };
  LoopPairing pairing(before, after);
  pairing.pair_by(with_main(moved_line), with_main(line));
  pairing.pair_by(moved_line, line);

  // A loop whose line is known in both builds, and is no loop in one of them, has come or gone.
  std::set<LineKey> paired;
  for (const auto& [from, to] : pairs) paired.insert(to);
  const auto old_depth = [&](L loop) {
    return moved_line(loop) ? std::nullopt : std::optional(loop.depth);
  };
  const auto new_depth = [&](L loop) {
    return line(loop) && paired.contains(*line(loop)) ? std::nullopt : std::optional(loop.depth);
  };
  pairing.pair_by(old_depth, new_depth, /*needs_as_many=*/true);
  const auto main_depth = with_main([](L loop) { return std::optional(loop.depth); });
  pairing.pair_by(main_depth, main_depth);
  return std::move(pairing).take_changes();
}

CodeTotals totals_of(const Kernel& kernel, const CodeChange& change) {
  const RegisterDemand& demand = *kernel.demand;
  return {.peak = kernel.pressure->peak.total_vgprs,
          .demand = demand.most ? std::optional(demand.most->total_vgprs) : std::nullopt,
          .spills = demand.worst.has_value(),
          .loops = change.loops.empty() ? nullptr : kernel.loops,
          .memory = change.conflicts.empty() ? nullptr : kernel.memory};
}

}  // namespace

CodeChange compare_code(const Kernel& before, const Kernel& after) {
  const LinePairs pairs = pair_lines(before, after);
  CodeChange change{.loops = compare_loops(*before.loops, *after.loops, pairs)};
  if (before.memory && after.memory) {
    change.conflicts = compare_conflicts(*before.memory, *after.memory, pairs);
    change.lacks_shape = !after.memory->shape && !after.memory->lds.empty();
  }
  // Against a build without lines, every line would pass for new.
  if (!before.pressure->lines.empty() && !after.pressure->lines.empty())
    change.lines = compare_lines(before, after, pairs);
  change.before = totals_of(before, change);
  change.after = totals_of(after, change);
  return change;
}

}  // namespace gfxocc
