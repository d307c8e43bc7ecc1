#include "analysis/cycles/profile.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

/// By instruction; empty for a function that the profile lacks.
std::vector<const MeasuredInstruction*> lay_over(KernelCode& code, FunctionIndex index) {
  if (!code.kernel.measured) return {};
  const DecodedFunction& function = code.function(index);
  const auto found = code.kernel.measured->functions.find(function.symbol->name);
  if (found == code.kernel.measured->functions.end()) return {};
  std::vector<const MeasuredInstruction*> rows(function.instructions.size());
  for (const auto& [offset, row] : found->second->instructions)
    if (const auto at = function.index_of(function.symbol->address + offset)) rows[*at] = &row;
  return rows;
}

/// Those that began the kernel while they were traced, or else the fewest that ran any block.
double traced_waves(KernelCode& code) {
  const FlowGraph& graph = code.function().graph;
  const double at_entry = hits_of(code, the_kernel, graph.blocks.front());
  if (at_entry > 0 && graph.blocks.front().loop_depth == 0) return at_entry;
  std::optional<double> fewest;
  for (const Block& block : graph.blocks)
    if (const double hits = hits_of(code, the_kernel, block); hits > 0)
      fewest = std::min(hits, fewest.value_or(hits));
  return fewest.value_or(1);
}

void weigh_by_hits(KernelCode& code, FunctionIndex index, double waves, FunctionWeights& weights) {
  for (const auto& [block, runs] : llvm::zip(code.function(index).graph.blocks, weights.runs))
    runs = block.is_reachable ? hits_of(code, index, block) / waves : 0;
}

struct SampleCount {
  double samples = 0;
  double instructions = 0;
};

/// By loop, of its own blocks, and then of those in no loop.
std::vector<SampleCount> count_samples(KernelCode& code, FunctionIndex index) {
  const FlowGraph& graph = code.function(index).graph;
  std::vector<SampleCount> counts(graph.loop_tree.loops.size() + 1);
  for (const BlockIndex block : graph.postorder) {
    SampleCount& count = counts[graph.loop_tree.innermost[block].value_or(counts.size() - 1)];
    for (std::size_t at = graph.blocks[block].first; at < graph.blocks[block].end; ++at) {
      ++count.instructions;
      if (const MeasuredInstruction* row = measured_at(code, index, at)) count.samples += row->time;
    }
  }
  return counts;
}

/// Samples are too few to tell one block from the next, and count time and not runs. So a loop
/// weighs as its samples for each instruction do, against those of the code that runs once.
void weigh_by_samples(KernelCode& code, FunctionIndex index, FunctionWeights& weights) {
  const SampleCount once = code.ask<count_samples>(the_kernel).back();
  const double unit = (once.samples + 1) / std::max(once.instructions, 1.0);
  const std::vector<SampleCount>& counts = code.ask<count_samples>(index);
  const FlowGraph& graph = code.function(index).graph;
  std::vector<double> runs_of_loop(graph.loop_tree.loops.size());
  for (const BlockIndex block : llvm::reverse(graph.postorder)) {
    const std::optional<LoopIndex> loop = graph.loop_tree.innermost[block];
    if (graph.loop_tree.headed_by(block)) {
      const std::optional<LoopIndex> parent = graph.loop_tree.loops[*loop].parent;
      const double around = parent ? runs_of_loop[*parent] : weights.calls;
      const SampleCount& count = counts[*loop];
      runs_of_loop[*loop] =
          count.samples == 0 ? around : around + (count.samples / count.instructions / unit);
    }
    if (weights.runs[block] > 0) weights.runs[block] = loop ? runs_of_loop[*loop] : weights.calls;
  }
}

}  // namespace

const MeasuredInstruction* measured_at(KernelCode& code, FunctionIndex function,
                                       std::size_t instruction) {
  const std::vector<const MeasuredInstruction*>& rows = code.ask<lay_over>(function);
  return rows.empty() ? nullptr : rows[instruction];
}

double hits_of(KernelCode& code, FunctionIndex function, const Block& block) {
  // Some instructions are never counted, and on gfx942 a barrier is counted twice.
  std::optional<double> fewest;
  for (std::size_t at = block.first; at < block.end; ++at)
    if (const MeasuredInstruction* row = measured_at(code, function, at); row && row->hits > 0)
      fewest = std::min(row->hits, fewest.value_or(row->hits));
  return fewest.value_or(0);
}

void weigh_by_profile(KernelCode& code, std::span<FunctionWeights> weights) {
  const bool has_hits = code.kernel.measured->kind == ProfileKind::thread_trace;
  const double waves = has_hits ? traced_waves(code) : 0;
  std::vector<double> called(weights.size());
  called.front() = 1;
  for (const auto& [index, reached, own] : llvm::enumerate(code.calls().functions, weights)) {
    const double guessed_calls = std::exchange(own.calls, called[index]);
    if (code.ask<lay_over>(index).empty()) {
      for (double& runs : own.runs) runs = guessed_calls > 0 ? runs * own.calls / guessed_calls : 0;
    } else if (has_hits) {
      weigh_by_hits(code, index, waves, own);
    } else {
      weigh_by_samples(code, index, own);
    }
    for (const Call& call : reached.calls)
      called[call.callee] = std::max(called[call.callee],
                                     own.runs[reached.function->graph.block_of(call.instruction)]);
  }
}

}  // namespace gfxocc::machine
