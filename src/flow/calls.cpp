#include "flow/calls.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

using Sites = std::vector<std::pair<std::size_t, const DecodedFunction*>>;

/// The instructions of a function that call a known one. The others are counted in the tree.
Sites call_sites_of(Program& program, const DecodedFunction& function, bool is_kernel,
                    CallTree& tree) {
  Sites sites;
  for (const Block& block : function.graph.blocks) {
    for (std::size_t at = block.first; block.is_reachable && at < block.end; ++at) {
      const Instruction& instruction = function.instructions[at];
      const Flow flow = instruction.operation->flow;
      tree.hides_code |= instruction.operation->kind() == OpcodeClass::undecoded;
      if (flow == Flow::next || flow == Flow::end) continue;
      if (const DecodedFunction* callee = program.callee_of(function, instruction)) {
        sites.emplace_back(at, callee);
        continue;
      }
      const bool returns = flow == Flow::jump_to_register && !instruction.target && !is_kernel;
      tree.unknown_calls += flow == Flow::call ? 1 : 0;
      tree.hides_code |= flow == Flow::call || (!returns && !function.index_of(instruction.target));
    }
  }
  return sites;
}

/// Each function after all that it calls, but for the calls that recurse. The search keeps a stack
/// of its own, since a chain of calls may be as long as the input makes it.
std::vector<std::pair<const DecodedFunction*, Sites>> callees_first(Program& program,
                                                                    const DecodedFunction& kernel,
                                                                    CallTree& tree) {
  struct Visit {
    const DecodedFunction* function;
    Sites sites;
    std::size_t next = 0;
  };
  std::vector<std::pair<const DecodedFunction*, Sites>> order;
  llvm::SmallDenseSet<const FunctionSymbol*> seen{kernel.symbol};
  std::vector<Visit> path{{&kernel, call_sites_of(program, kernel, true, tree)}};
  while (!path.empty()) {
    Visit& visit = path.back();
    if (visit.next == visit.sites.size()) {
      order.emplace_back(visit.function, std::move(visit.sites));
      path.pop_back();
    } else if (const DecodedFunction* callee = visit.sites[visit.next++].second;
               seen.insert(callee->symbol).second) {
      path.push_back({callee, call_sites_of(program, *callee, false, tree)});
    }
  }
  return order;
}

}  // namespace

CallTree call_tree_of(Program& program, const DecodedFunction& kernel) {
  CallTree tree;
  const auto order = callees_first(program, kernel, tree);
  llvm::SmallDenseMap<const FunctionSymbol*, std::size_t> places;
  for (const auto& [function, sites] : llvm::reverse(order)) {
    places[function->symbol] = tree.functions.size();
    tree.functions.push_back({function, {}, tree.functions.empty() ? 0 : -1});
  }
  for (const auto& [place, caller] : llvm::enumerate(tree.functions)) {
    const FlowGraph& graph = caller.function->graph;
    for (const auto& [instruction, function] : order[order.size() - 1 - place].second) {
      const std::size_t to = places.at(function->symbol);
      tree.recurses |= to <= place;
      if (to <= place) continue;
      caller.calls.push_back({instruction, to});
      ReachedFunction& callee = tree.functions[to];
      const int depth = caller.loop_depth + graph.blocks[graph.block_of(instruction)].loop_depth;
      if (depth > callee.loop_depth)
        std::tie(callee.loop_depth, callee.caller, callee.called_at) =
            std::tuple(depth, place, instruction);
    }
  }
  return tree;
}

}  // namespace gfxocc::machine
