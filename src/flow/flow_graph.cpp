// A vector write changes only the active lanes, yet it must end the old value's life, or nearly
// every register would seem live everywhere. The other lanes are stood for by edges, as if each
// lane branched for itself. The compiler mostly provides them, but drops the branch around a short
// arm:
//
//     s_and_saveexec_b64 s[0:1], vcc  ---+
//     v_mov_b32 v1, 0                    |  the added edge keeps the old v1 alive
//     s_or_b64 exec, exec, s[0:1]     <--+
#include "flow/flow_graph.hpp"

#include <algorithm>
#include <map>

#include "flow/function.hpp"

namespace gfxocc::machine {
namespace {

bool ends_block(const Operation& operation) {
  return operation.flow != Flow::next && operation.flow != Flow::call;
}

/// From each instruction that narrows EXEC to the next that writes it, if no branch lies between.
std::map<std::size_t, std::size_t> masked_regions(const DecodedFunction& function) {
  std::map<std::size_t, std::size_t> regions;
  std::optional<std::size_t> narrowed_at;
  RegisterSet saved_masks;
  for (std::size_t at = 0; at < function.instructions.size(); ++at) {
    const Operation& operation = *function.instructions[at].operation;
    if (ends_block(operation)) narrowed_at.reset();
    if (operation.exec != ExecChange::none) {
      if (narrowed_at && *narrowed_at + 1 < at) regions[*narrowed_at] = at;
      const bool narrows = operation.exec == ExecChange::narrows ||
                           operation.exec == ExecChange::enters_else ||
                           (operation.exec == ExecChange::copies &&
                            !saved_masks.has(operation.source(0).registers.first));
      narrowed_at = narrows ? std::optional(at) : std::nullopt;
    }
    if (!operation.result().is_scalar()) continue;
    if (operation.saves_exec)
      saved_masks.add(operation.result());
    else
      saved_masks.remove(operation.result());
  }
  return regions;
}

/// Where a jump that could not be followed may lead.
std::vector<std::size_t> unknown_entries(const DecodedFunction& function) {
  const auto is_lost = [&](const Instruction& instruction) {
    const Flow flow = instruction.operation->flow;
    return flow == Flow::call || (flow == Flow::jump_to_register && !instruction.target);
  };
  std::vector<std::size_t> entries;
  if (std::ranges::none_of(function.instructions, is_lost)) return entries;
  for (const Address address : function.computed_addresses)
    if (const auto index = function.index_of(address)) entries.push_back(*index);
  for (const Instruction& instruction : function.instructions)
    if (instruction.operation->flow == Flow::call)
      if (const auto index = function.index_of(instruction.target)) entries.push_back(*index);
  return entries;
}

std::vector<Block> cut_into_blocks(const DecodedFunction& function,
                                   const std::map<std::size_t, std::size_t>& masked,
                                   const std::vector<std::size_t>& entries) {
  const std::size_t count = function.instructions.size();
  std::vector<bool> starts(count + 1);
  starts[count] = true;
  for (const std::size_t entry : entries) starts[entry] = true;
  for (const auto& [from, to] : masked) starts[from + 1] = starts[to] = true;
  for (std::size_t at = 0; at < count; ++at) {
    if (!ends_block(*function.instructions[at].operation)) continue;
    starts[at + 1] = true;
    if (const auto target = function.index_of(function.instructions[at].target))
      starts[*target] = true;
  }
  std::vector<Block> blocks;
  for (std::size_t first = 0, end = 1; end <= count; ++end)
    if (starts[end]) blocks.push_back({.first = std::exchange(first, end), .end = end});
  return blocks;
}

void add_branches(const DecodedFunction& function, FlowGraph& graph, BlockIndex index) {
  Block& block = graph.blocks[index];
  const Instruction& last = function.instructions[block.end - 1];
  const Flow flow = last.operation->flow;
  const auto kind_if = [flow](Flow without_lanes) {
    return flow == without_lanes ? Edge::Kind::no_lanes : Edge::Kind::plain;
  };
  const bool goes_on = !last.operation->always_jumps() && flow != Flow::end;
  if (goes_on && index + 1 < graph.blocks.size())
    block.successors.push_back({index + 1, kind_if(Flow::branch_if_lanes)});
  if (!ends_block(*last.operation)) return;
  if (const auto target = function.index_of(last.target))
    block.successors.push_back({graph.block_of(*target), kind_if(Flow::branch_if_no_lanes)});
}

/// An irreducible cycle gets as its header the entry that the search meets first. If that is also
/// the header of a loop inside the cycle, the two become one; a search in the other order mostly
/// keeps them apart.
LoopSearch find_most_loops(const std::vector<BlockList>& successors, const BlockList& entries) {
  LoopSearch found = find_loops(successors, entries);
  if (std::ranges::none_of(found.tree.loops, &Loop::is_irreducible)) return found;
  std::vector<BlockList> reversed = successors;
  for (BlockList& each : reversed) std::ranges::reverse(each);
  LoopSearch other = find_loops(reversed, entries);
  return std::move(other.tree.loops.size() > found.tree.loops.size() ? other : found);
}

}  // namespace

BlockIndex FlowGraph::block_of(std::size_t instruction) const {
  return std::ranges::upper_bound(blocks, instruction, {}, &Block::end) - blocks.begin();
}

FlowGraph build_flow_graph(const DecodedFunction& function) {
  const auto masked = masked_regions(function);
  const std::vector<std::size_t> entries = unknown_entries(function);
  FlowGraph graph{.blocks = cut_into_blocks(function, masked, entries), .entries = {0}};
  for (const std::size_t entry : entries) graph.entries.push_back(graph.block_of(entry));

  for (BlockIndex index = 0; index < graph.blocks.size(); ++index)
    add_branches(function, graph, index);
  for (const auto& [from, to] : masked)
    graph.blocks[graph.block_of(from)].successors.push_back(
        {graph.block_of(to), Edge::Kind::masked});

  std::vector<BlockList> successors(graph.blocks.size());
  for (BlockIndex index = 0; index < graph.blocks.size(); ++index)
    for (const Edge& edge : graph.blocks[index].successors) successors[index].push_back(edge.to);
  LoopSearch found = find_most_loops(successors, graph.entries);
  graph.postorder = std::move(found.postorder);
  graph.loop_tree = std::move(found.tree);
  for (BlockIndex place = 0; const BlockIndex index : graph.postorder) {
    graph.blocks[index].is_reachable = true;
    graph.blocks[index].postorder_place = place++;
    if (const auto loop = graph.loop_tree.innermost[index])
      graph.blocks[index].loop_depth = graph.loop_tree.loops[*loop].depth;
    for (const BlockIndex to : successors[index]) graph.blocks[to].predecessors.push_back(index);
  }
  return graph;
}

}  // namespace gfxocc::machine
