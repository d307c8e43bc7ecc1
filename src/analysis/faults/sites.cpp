#include "analysis/faults/sites.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/cycles/hot_code.hpp"

namespace gfxocc::machine {
namespace {

Sites list_hot_code(KernelCode& code) {
  const std::vector<PathStep>& steps = code.ask<hot_instructions>();
  Sites sites;
  sites.reserve(steps.size());
  std::size_t end_of_block = 0;
  for (const PathStep& step : steps) {
    if (sites.empty() || step.function != sites.back().function || step.index >= end_of_block) {
      sites.push_back(site_of(code, step));
      end_of_block = code.function(step.function).graph.blocks[sites.back().block].end;
    } else {
      sites.push_back({step.function, static_cast<Node>(step.index), sites.back().block,
                       sites.back().runs, &step.operation()});
    }
  }
  return sites;
}

bool is_hot(KernelCode& code, const Site& site) {
  return std::ranges::binary_search(
      hot_code(code), std::pair(site.function, site.at), {},
      [](const Site& each) { return std::pair(each.function, each.at); });
}

Chains link_chains(KernelCode& code, FunctionIndex index) { return Chains(code.function(index)); }

}  // namespace

const Sites& hot_code(KernelCode& code) { return code.ask<list_hot_code>(); }

std::vector<std::span<const Site>> by_function(std::span<const Site> sites) {
  std::vector<std::span<const Site>> parts;
  while (!sites.empty()) {
    const auto end = std::ranges::upper_bound(sites, sites.front().function, {}, &Site::function);
    parts.emplace_back(sites.begin(), end);
    sites = {end, sites.end()};
  }
  return parts;
}

Site site_of(KernelCode& code, const PathStep& step) {
  const BlockIndex block = code.function(step.function).graph.block_of(step.index);
  return {step.function, static_cast<Node>(step.index), block,
          code.weights(step.function).runs[block], &step.operation()};
}

Site site_of(KernelCode& code, FunctionIndex function, Node node) {
  const Chains& chains = chains_of(code, function);
  const BlockIndex block = chains.block_of(node);
  return {function, static_cast<Node>(chains.instruction_of(node)), block,
          code.weights(function).runs[block], chains.operation(node)};
}

Sites hot_sites_of(KernelCode& code, FunctionIndex function, llvm::ArrayRef<Node> nodes) {
  Sites sites;
  for (const Node node : nodes)
    if (chains_of(code, function).operation(node) != nullptr)
      if (const Site site = site_of(code, function, node); is_hot(code, site))
        sites.push_back(site);
  std::ranges::sort(sites, {}, &Site::at);
  sites.erase(std::ranges::unique(sites, {}, &Site::at).begin(), sites.end());
  return sites;
}

Instructions instructions_of(KernelCode& code, std::span<const Site> sites) {
  Instructions all;
  for (const Site& site : sites) all.push_back(&code.function(site.function).instructions[site.at]);
  return all;
}

const Chains& chains_of(KernelCode& code, FunctionIndex function) {
  return code.ask<link_chains>(function);
}

std::optional<LoopIndex> loop_of(KernelCode& code, const Site& site) {
  return code.function(site.function).graph.loop_tree.innermost[site.block];
}

bool is_invariant(KernelCode& code, FunctionIndex function, const Nodes& nodes, LoopIndex loop) {
  const Chains& chains = chains_of(code, function);
  const LoopTree& tree = code.function(function).graph.loop_tree;
  bool changes = false;
  chains.walk_back(nodes, [&](Node node) {
    if (node == chains.entry() || !is_inside(tree, chains.block_of(node), loop)) return false;
    const Operation* operation = chains.operation(node);
    changes = changes || operation == nullptr || operation->flow == Flow::call ||
              (operation->memory && operation->unit() != ExecutionUnit::smem);
    return !changes;
  });
  return !changes;
}

int arithmetic_cycles(IssueCosts* costs, const Operation& operation) {
  if (operation.unit() != ExecutionUnit::valu && operation.unit() != ExecutionUnit::matrix)
    return 0;
  if (costs == nullptr) return 1;
  const IssueCost cost = costs->of(operation);
  return std::max({cost.valu, cost.matrix, cost.transcendental});
}

double arithmetic_cycles(KernelCode& code, std::span<const Site> sites) {
  IssueCosts* costs = code.issue_costs();
  double cycles = 0;
  for (const Site& site : sites) cycles += site.runs * arithmetic_cycles(costs, *site.operation);
  return cycles;
}

bool accesses_global_memory(const Kernel& kernel, const Operation& operation) {
  if (operation.unit() != ExecutionUnit::vmem || !operation.memory || !operation.memory->is_by_lane)
    return false;
  const MemoryAccess& access = *operation.memory;
  const bool may_be_stack = access.space == AddressSpace::buffer && kernel.uses_scratch() &&
                            kernel.language != Language::triton &&
                            kernel.language != Language::assembly &&
                            kernel.compiled_for->generation < 11 &&
                            !kernel.compiled_for->has(traits::always_flat_scratch);
  return !may_be_stack;
}

}  // namespace gfxocc::machine
