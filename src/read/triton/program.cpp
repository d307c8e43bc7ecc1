// The matrix products of a kernel, and the loads that Triton can issue ahead of them.
#include "read/triton/program.hpp"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace gfxocc::triton {
namespace {

bool is_dot(const Node& node) {
  return (node.name == "tt.dot" || node.name == "tt.dot_scaled") && node.operands.size() >= 2 &&
         node.type.shape.size() >= 2;
}

/// For each node, the latest load or product from which its value is computed; 0 for none.
std::vector<NodeIndex> producers_of(const Ir& ir) {
  std::vector<NodeIndex> producers(ir.nodes.size());
  for (const auto [index, node] : llvm::enumerate(ir.nodes)) {
    if (node.name == "tt.load" || is_dot(node)) producers[index] = index;
    if (producers[index] != 0 || node.name == Node::merge) continue;
    for (const NodeIndex operand : node.operands)
      producers[index] = std::max(producers[index], producers[operand]);
  }
  return producers;
}

TritonDot dot_of(const Node& node) {
  const BlockType first = first_block_type(node.text.rsplit(" : ").second);
  const auto columns = static_cast<double>(node.type.shape.back());
  return {.m = node.type.elements() / columns,
          .n = columns,
          .k = first.shape.empty() ? 1 : static_cast<double>(first.shape.back()),
          .operand_bytes = first.element_bytes};
}

std::optional<TritonPipeline> largest_pipeline(const Ir& ir, const std::set<NodeIndex>& loads) {
  if (loads.empty()) return std::nullopt;
  std::vector<TritonPipeline> pipelines(ir.loops.size());
  for (const NodeIndex index : loads) {
    const Node& load = ir.nodes[index];
    TritonPipeline& pipeline = pipelines[*load.loop];
    const auto bytes = static_cast<std::int64_t>(load.type.elements()) * load.type.element_bytes;
    pipeline.bytes += bytes;
    if (bytes > pipeline.largest)
      std::tie(pipeline.largest, pipeline.line) = std::pair(bytes, load.line);
    pipeline.own_stages = ir.loops[*load.loop].stages;
  }
  return *std::ranges::max_element(pipelines, {}, &TritonPipeline::bytes);
}

}  // namespace

TritonProgram program_of(const Ir& ir) {
  const std::vector<NodeIndex> producers = producers_of(ir);
  TritonProgram program{.has_fixed_layouts = ir.has_layouts};
  std::set<NodeIndex> staged_loads;
  std::set<NodeIndex> chained_dots;
  for (const auto [index, node] : llvm::enumerate(ir.nodes)) {
    program.largest_block = std::max(program.largest_block, node.type.elements());
    if (node.name == "tt.atomic_cas" && node.loop) program.lock_lines.push_back(node.line);
    if (!is_dot(node)) continue;
    // The last operand is the accumulator.
    for (const NodeIndex operand : llvm::drop_end(node.operands)) {
      const Node& producer = ir.nodes[producers[operand]];
      if (is_dot(producer))
        chained_dots.insert({index, producers[operand]});
      else if (node.loop && producer.loop == node.loop)
        staged_loads.insert(producers[operand]);
    }
  }
  for (const auto [index, node] : llvm::enumerate(ir.nodes))
    if (is_dot(node))
      program.dots.emplace_back(dot_of(node)).is_chained = chained_dots.contains(index);
  if (!ir.has_layouts) program.pipeline = largest_pipeline(ir, staged_loads);
  return program;
}

}  // namespace gfxocc::triton
