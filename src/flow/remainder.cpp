//     if (i < n / 4) out4[i] = f(in4[i]);                  one block, with a wide load and store
//     for (j = n / 4 * 4 + i; j < n; j += step) out[j] = f(in[j]);
#include "flow/remainder.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

constexpr int least_elements = 4;

/// Of some code: its length, and the bytes of its widest load and store in global memory.
struct Transfer {
  std::size_t instructions = 0;
  int loaded = 0;
  int stored = 0;

  void add(const DecodedFunction& function, const Block& block) {
    instructions += block.end - block.first;
    for (const Instruction& each : function.instructions_of(block)) {
      const auto& access = each.operation->memory;
      if (!access || access->space != AddressSpace::global || !access->is_by_lane) continue;
      int& widest = access->kind == AccessKind::load ? loaded : stored;
      widest = std::max<int>(widest, access->width);
    }
  }
};

}  // namespace

bool has_only_a_remainder_loop(const DecodedFunction& function) {
  const FlowGraph& graph = function.graph;
  const std::vector<Loop>& loops = graph.loop_tree.loops;
  // The compiler may have unrolled it, which leaves a second loop for the odd trips.
  if (loops.empty() || loops.size() > 2) return false;
  Transfer trip{.instructions = function.instructions.size()};
  for (const Loop& loop : loops) {
    Transfer own;
    for (const BlockIndex block : loop.blocks) own.add(function, graph.blocks[block]);
    if (loop.parent || own.loaded == 0 || own.stored == 0) return false;
    trip = {std::min(trip.instructions, own.instructions), std::max(trip.loaded, own.loaded),
            std::max(trip.stored, own.stored)};
  }
  return llvm::any_of(graph.blocks, [&](const Block& block) {
    if (block.loop_depth > 0 || !block.is_reachable) return false;
    Transfer wide;
    wide.add(function, block);
    // It does the work of several trips, so a short copy before a long loop is something else.
    return wide.loaded >= least_elements * trip.loaded &&
           wide.stored >= least_elements * trip.stored &&
           2 * wide.instructions >= trip.instructions;
  });
}

}  // namespace gfxocc::machine
