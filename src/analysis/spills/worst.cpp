#include "analysis/spills/worst.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/loops/loops.hpp"
#include "analysis/pressure/pressure.hpp"
#include "analysis/pressure/roles.hpp"
#include "analysis/spills/spills.hpp"

namespace gfxocc::machine {
namespace {

/// By slot, the store that says what it holds at an instruction: the one in the deepest loop, and
/// then the nearest before it.
std::vector<const SpillMove*> stores_of(const FlowGraph& graph, const SpillMoves& found,
                                        std::size_t instruction) {
  std::vector<const SpillMove*> stores(found.slots.size());
  const auto rank = [&](const SpillMove& store) {
    return std::tuple(graph.blocks[graph.block_of(store.instruction)].loop_depth,
                      store.instruction < instruction, store.instruction);
  };
  for (const SpillMove& move : found.moves)
    for (int word = 0; move.is_store && word < move.registers.count; ++word)
      if (const SpillMove*& best = stores[move.first_slot + word];
          !best || rank(move) > rank(*best))
        best = &move;
  return stores;
}

/// The registers are those of the peak, which in a kernel that spills is much like any other place
/// where they are full.
std::optional<RegisterRole> mostly_for(KernelCode& code, const DemandPeak& demand) {
  const FunctionLiveness& analysed = liveness_of(code);
  const SpillMoves& found = code.ask<find_spill_moves>(the_kernel);
  const auto stores = stores_of(analysed.function.graph, found, demand.instruction);
  Roles roles(analysed, found, code.weights().bodies, demand.instruction);
  RoleCounts counts = code.ask<measure_pressure>().roles;
  for (const int slot : demand.slots)
    if (const SpillMove* store = stores[slot])
      ++counts[roles.role_of(
          {.writer = store->instruction, .origin = store->origin, .is_read_in_loop = true})];
  int all = 0;
  for (const int count : counts.registers) all += count;
  const RegisterRole commonest = counts.commonest();
  if (commonest == RegisterRole::other || 2 * counts[commonest] <= all) return std::nullopt;
  return commonest;
}

std::optional<int> heaviest_loop(const std::vector<LoopFacts>& loops, SpillKind kind) {
  std::optional<int> heaviest;
  double most = 0;
  for (const auto& [index, loop] : llvm::enumerate(loops)) {
    const double weight = loop.runs > 1 ? loop.runs * (loop.most.spills.*count_of(kind)) : 0;
    if (weight <= most) continue;
    most = weight;
    heaviest = static_cast<int>(index);
  }
  return heaviest;
}

}  // namespace

std::optional<WorstSpills> worst_spills(KernelCode& code, const RegisterDemand& demand,
                                        const DemandPeak& peak) {
  const std::vector<Spill>& spills = code.ask<list_spills>().spills;
  if (spills.empty()) return std::nullopt;
  // Spills on the way to a trap count only if there are no others.
  const auto site = std::ranges::min_element(spills, {}, [](const Spill& spill) {
    return std::tuple(spill.runs == 0, spill.kind, -spill.runs);
  });
  WorstSpills worst{.kind = site->kind,
                    .site = static_cast<std::size_t>(site - spills.begin()),
                    .in_a_loop = site->runs > 1,
                    .only_in_callees = true};
  for (const Spill& spill : spills) {
    if (spill.kind != worst.kind || (spill.runs == 0 && site->runs > 0)) continue;
    worst.instructions += spill.stores + spill.loads;
    worst.only_in_callees = worst.only_in_callees && spill.callee;
  }
  if (worst.in_a_loop) {
    const std::vector<LoopFacts>& loops = code.ask<describe_loops>().all;
    worst.loop = heaviest_loop(loops, worst.kind);
    if (worst.loop) worst.instructions = loops[*worst.loop].most.spills.*count_of(worst.kind);
  }
  if (worst.kind == SpillKind::lane || worst.only_in_callees) return worst;
  worst.exceeds_cap = demand.cap && demand.most->total_vgprs > demand.cap->total_vgprs;
  worst.mostly = mostly_for(code, peak);
  return worst;
}

}  // namespace gfxocc::machine
