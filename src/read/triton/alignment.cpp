// Which arguments keep an access narrow. All that lack their alignment are given it, and then each
// in turn loses it again, because a stride and a bound may be needed together.
#include <llvm/ADT/STLExtras.h>

#include "read/triton/axes.hpp"
#include "read/triton/program.hpp"

namespace gfxocc::triton {
namespace {

constexpr int widest_access = 16;

struct BlockAccess {
  const Node* node;
  Access kind;
  NodeIndex pointer;
  std::optional<NodeIndex> offsets;  ///< Gluon's buffer operations have a base and offsets.
  std::optional<NodeIndex> mask;
};

std::optional<BlockAccess> as_access(const Ir& ir, const Node& node) {
  const auto operand = [&](std::size_t index) {
    return index < node.operands.size() ? std::optional(node.operands[index]) : std::nullopt;
  };
  if (node.type.shape.empty() || node.operands.empty()) return std::nullopt;
  if (node.name == "tt.load") return {{&node, Access::read, *operand(0), {}, operand(1)}};
  if (node.name == "tt.store") return {{&node, Access::write, *operand(0), {}, operand(2)}};
  const bool stores = node.name.ends_with(".buffer_store");
  const std::size_t base = stores ? 1 : 0;
  if ((!stores && !node.name.ends_with(".buffer_load")) || !operand(base + 1)) return std::nullopt;
  BlockAccess access{&node, stores ? Access::write : Access::read, *operand(base),
                     operand(base + 1), operand(base + 2)};
  if (access.mask && ir.nodes[*access.mask].type.shape.empty()) access.mask.reset();  // A stride.
  return access;
}

/// The bytes that a lane moves at once, along the axis that allows most.
int width_of(const BlockAccess& access, const std::vector<BlockFacts>& facts, int threads) {
  const BlockType& type = access.node->type;
  const std::int64_t share = type.run.value_or(static_cast<int>(type.elements()) / threads);
  std::int64_t most = 1;
  for (std::size_t axis = 0; axis < type.shape.size(); ++axis) {
    AxisFacts at = facts[access.pointer].along(axis);
    if (access.offsets)
      at = sum_of({1, facts[access.pointer].along(0).divisibility, type.shape[axis]},
                  facts[*access.offsets].along(axis), type.element_bytes);
    const std::int64_t masked = access.mask ? facts[*access.mask].along(axis).constancy : share;
    most = std::max(most,
                    std::min({at.contiguity, at.divisibility / type.element_bytes, masked, share}));
  }
  return static_cast<int>(std::min<std::int64_t>(most * type.element_bytes, widest_access));
}

}  // namespace

std::vector<UnalignedAccess> unaligned_accesses_of(const Ir& ir, int threads) {
  std::vector<BlockAccess> accesses;
  std::vector<NodeIndex> suspects;
  for (const auto [index, node] : llvm::enumerate(ir.nodes)) {
    if (const auto access = as_access(ir, node)) accesses.push_back(*access);
    if (node.name == Node::argument && !node.text.contains("tt.divisibility"))
      suspects.push_back(index);
  }
  const auto widths_with = [&](const llvm::DenseSet<NodeIndex>& aligned) {
    const std::vector<BlockFacts> facts = axis_facts(ir, aligned);
    return llvm::to_vector(llvm::map_range(
        accesses, [&](const BlockAccess& each) { return width_of(each, facts, threads); }));
  };
  llvm::DenseSet<NodeIndex> aligned(suspects.begin(), suspects.end());
  const auto now = widths_with({});
  const auto best = widths_with(aligned);
  if (now == best) return {};

  std::vector<UnalignedAccess> found;
  found.reserve(accesses.size());
  for (const auto [access, bytes, aligned_bytes] : llvm::zip_equal(accesses, now, best))
    found.push_back(
        {access.kind, access.node->line, access.node->type.element_bytes, bytes, aligned_bytes});
  for (const NodeIndex suspect : suspects) {
    aligned.erase(suspect);
    const auto without = widths_with(aligned);
    for (const auto [access, bytes] : llvm::zip_equal(found, without))
      if (bytes < access.aligned_bytes) access.needs.push_back(argument_of(ir.nodes[suspect]));
    if (without != best) aligned.insert(suspect);
  }
  std::erase_if(found, [](const UnalignedAccess& each) { return each.needs.empty(); });
  return found;
}

}  // namespace gfxocc::triton
