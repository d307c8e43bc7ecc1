// Slots are live as registers are: where they may have been stored and may yet be loaded.
// A value that has been reloaded, and is still live in its slot, counts twice. That is nearer to
// what a build without the cap takes than counting it once: such a build has holes of its own.
#include "analysis/spills/demand.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/pressure/function_liveness.hpp"
#include "analysis/pressure/pressure.hpp"
#include "analysis/spills/cap.hpp"
#include "analysis/spills/moves.hpp"
#include "analysis/spills/worst.hpp"
#include "flow/budgets.hpp"
#include "flow/dataflow.hpp"
#include "gfxocc/analysis.hpp"

namespace gfxocc::machine {
namespace {

using Slots = llvm::BitVector;

int end_of(const SpillMove& move) { return move.first_slot + move.slots(); }

void step_back(const SpillMove& move, Slots& live) {
  move.is_store ? live.reset(move.first_slot, end_of(move))
                : live.set(move.first_slot, end_of(move));
}

bool grow(Slots& set, const Slots& more) {
  const bool grows = more.test(set);
  set |= more;
  return grows;
}

/// By block, the slots that are live at its end.
std::vector<Slots> live_slots(const FlowGraph& graph, const SpillMoves& found) {
  std::vector<Slots> live_out(graph.blocks.size(), Slots(found.slots.size()));
  std::vector<Slots> stored = live_out;
  solve(graph, Direction::backward, [&](BlockIndex index, Revisit revisit) {
    Slots live = live_out[index];
    for (const SpillMove& move : llvm::reverse(found.moves_in(graph.blocks[index])))
      step_back(move, live);
    for (const BlockIndex before : graph.blocks[index].predecessors)
      if (grow(live_out[before], live)) revisit(before);
  });
  solve(graph, Direction::forward, [&](BlockIndex index, Revisit revisit) {
    for (const SpillMove& move : found.moves_in(graph.blocks[index]))
      if (move.is_store) stored[index].set(move.first_slot, end_of(move));
    for (const Edge& edge : graph.blocks[index].successors)
      if (grow(stored[edge.to], stored[index])) revisit(edge.to);
  });
  for (const auto& [live, may_hold] : llvm::zip(live_out, stored)) live &= may_hold;
  return live_out;
}

class DemandMeter {
 public:
  DemandMeter(KernelCode& code, const FunctionLiveness& analysed)
      : analysed_(analysed),
        found_(code.ask<find_spill_moves>(the_kernel)),
        unit_(compiled_unit_of(code.kernel)) {
    for (const SpillMove& move : found_.moves) {
      const Operation& operation = *analysed.operations[move.instruction];
      if (move.kind == SpillKind::agpr)
        parking_.add(move.is_store ? operation.result() : operation.source(0).registers);
    }
  }

  DemandPeak run() && {
    const FlowGraph& graph = analysed_.function.graph;
    std::vector<Slots> live_out = live_slots(graph, found_);
    for (const BlockIndex index : graph.postorder) measure(index, live_out[index]);
    list_slots_at_peak(std::move(live_out[graph.block_of(peak_.instruction)]));
    return std::move(peak_);
  }

 private:
  void measure(BlockIndex index, Slots live) {
    const Block& block = analysed_.function.graph.blocks[index];
    std::span<const SpillMove> moves = found_.moves_in(block);
    SpillCounts in_slots;
    for (const unsigned slot : live.set_bits()) ++(in_slots.*count_of(found_.slots[slot]));
    analysed_.liveness->walk(index, [&](const LiveSets& sets) {
      if (!moves.empty() && moves.back().instruction == sets.instruction) {
        const SpillMove& move = moves.back();
        moves = moves.first(moves.size() - 1);
        for (int slot = move.first_slot; slot < end_of(move); ++slot) {
          in_slots.*count_of(move.kind) += (move.is_store ? 0 : 1) - (live[slot] ? 1 : 0);
          live[slot] = !move.is_store;
        }
      }
      note(sets, in_slots);
    });
  }

  /// `live` is at the end of the peak's block.
  void list_slots_at_peak(Slots live) {
    const FlowGraph& graph = analysed_.function.graph;
    const Block& block = graph.blocks[graph.block_of(peak_.instruction)];
    for (const SpillMove& move : llvm::reverse(found_.moves_in(block)))
      if (move.instruction >= peak_.instruction) step_back(move, live);
    for (const unsigned slot : live.set_bits())
      if (found_.slots[slot] == SpillKind::scratch) peak_.slots.push_back(static_cast<int>(slot));
  }

  /// AGPRs that stand in for VGPRs are already counted as live, but in the wrong file.
  void note(const LiveSets& sets, const SpillCounts& in_slots) {
    const bool is_call = analysed_.callees.contains(sets.instruction);
    const Registers held = is_call ? analysed_.live[sets.instruction] : sets.count_before;
    const int parked = (sets.before & parking_).count().agprs;
    const int vgprs = held.vgprs + in_slots.scratch + parked;
    peak_.most.sgprs = std::max(peak_.most.sgprs, held.sgprs + in_slots.lane);
    const int total = unit_.total_vgprs(vgprs, held.agprs - parked);
    if (total <= peak_.most.total_vgprs) return;
    peak_.most.total_vgprs = total;
    peak_.instruction = sets.instruction;
  }

  const FunctionLiveness& analysed_;
  const SpillMoves& found_;
  Unit unit_;
  RegisterSet parking_;
  DemandPeak peak_;
};

std::optional<DemandPeak> peak_of_demand(KernelCode& code) {
  const FunctionLiveness& analysed = liveness_of(code);
  const SpillMoves& found = code.ask<find_spill_moves>(the_kernel);
  if (found.slots.size() * analysed.function.graph.blocks.size() > budget::slot_bits) {
    code.note(
        NoteCode::budget_reached,
        "The kernel has too many spill slots and blocks to work out its demand for registers.");
    return std::nullopt;
  }
  DemandPeak demand{.instruction = analysed.peak_at};
  if (!found.moves.empty()) demand = DemandMeter(code, analysed).run();
  const Registers& peak = code.ask<measure_pressure>().peak;
  demand.most = {std::max(demand.most.total_vgprs, peak.total_vgprs),
                 std::max(demand.most.sgprs, peak.sgprs)};
  return demand;
}

}  // namespace

RegisterDemand measure_demand(KernelCode& code) {
  const std::optional<DemandPeak> peak = peak_of_demand(code);
  if (!peak) return {.cap = register_cap_of(code, std::nullopt)};
  RegisterDemand demand{peak->most, register_cap_of(code, peak->most)};
  demand.most->total_vgprs += unusable_registers(code, demand);
  demand.worst = worst_spills(code, demand, *peak);
  return demand;
}

}  // namespace gfxocc::machine
