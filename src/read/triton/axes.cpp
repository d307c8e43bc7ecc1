#include "read/triton/axes.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include <bit>
#include <set>

namespace gfxocc::triton {
namespace {

/// More than any access can use, and small enough to be multiplied.
constexpr std::int64_t any_power = 1 << 24;

/// At a launch, Triton records this of an argument or nothing.
constexpr std::int64_t launch_alignment = 16;

std::int64_t power_dividing(std::int64_t number) {
  const auto bits = static_cast<std::uint64_t>(number) | std::uint64_t{any_power};
  return std::int64_t{1} << std::countr_zero(bits);
}

std::optional<std::int64_t> number_after(llvm::StringRef text, llvm::StringRef label) {
  llvm::StringRef rest = text.split(label).second;
  rest.consume_front("dense<");
  std::int64_t number = 0;
  return rest.consumeInteger(10, number) ? std::nullopt : std::optional(number);
}

/// What divides every value, and not only the first of each run.
std::int64_t divisor_of_all(AxisFacts facts) {
  return facts.contiguity > 1 ? 1 : facts.divisibility;
}

AxisFacts either_of(AxisFacts a, AxisFacts b) {
  return {std::min(a.contiguity, b.contiguity), std::min(a.divisibility, b.divisibility),
          std::min(a.constancy, b.constancy)};
}

/// The stretches of a run that no multiple of `bound` can fall inside.
std::int64_t uncut_stretch(AxisFacts run, AxisFacts bound) {
  return std::min({run.contiguity, run.divisibility, bound.divisibility, bound.constancy});
}

std::int64_t constancy_of_comparison(const Node& node, AxisFacts a, AxisFacts b) {
  const llvm::StringRef order = node.text.ltrim().substr(1, 2);
  if (order == "lt" || order == "ge") return uncut_stretch(a, b);
  return order == "gt" || order == "le" ? uncut_stretch(b, a) : 1;
}

AxisFacts of_two_operands(const Node& node, AxisFacts a, AxisFacts b) {
  const llvm::StringRef name = node.name;
  const std::int64_t constancy = std::min(a.constancy, b.constancy);
  const std::int64_t divisibility = std::min(a.divisibility, b.divisibility);
  if (name == "tt.addptr") return sum_of(a, b, node.type.element_bytes);
  if (name == "arith.addi" || name == Node::counter) return sum_of(a, b);
  if (name == "arith.subi") return {std::min(a.contiguity, b.constancy), divisibility, constancy};
  if (name == "arith.muli")
    return {1, std::min(divisor_of_all(a) * divisor_of_all(b), any_power), constancy};
  if (name == "arith.remsi" || name == "arith.remui")
    return {uncut_stretch(a, b), divisibility, constancy};
  if (name == "arith.divsi" || name == "arith.divui")
    return {1, 1, std::max(constancy, uncut_stretch(a, b))};
  if (name == "arith.cmpi") return {1, 1, std::max(constancy, constancy_of_comparison(node, a, b))};
  if (name.starts_with("arith.min") || name.starts_with("arith.max")) return either_of(a, b);
  return {1, 1, name.starts_with("arith.") ? constancy : 1};
}

bool keeps_its_values(llvm::StringRef name) {
  return llvm::is_contained<llvm::StringRef>(
      {"arith.extsi", "arith.extui", "arith.trunci", "arith.index_cast", "tt.bitcast",
       "tt.int_to_ptr", "tt.ptr_to_int", "ttg.convert_layout"},
      name);
}

/// `tl.multiple_of` and its kin leave attributes, with one number for all axes or one for each.
void take_hints(const Node& node, BlockFacts& facts) {
  static const RE2 hint(
      R"(tt\.(contiguity|divisibility|constancy) = (?:dense<\[?)?(\d+(?:, \d+)*))");
  re2::StringPiece rest(node.text.data(), node.text.size());
  std::string kind;
  std::string list;
  while (node.text.contains('{') && RE2::FindAndConsume(&rest, hint, &kind, &list)) {
    const auto numbers = llvm::to_vector(llvm::split(list, ", "));
    auto member = kind == "contiguity" ? &AxisFacts::contiguity : &AxisFacts::constancy;
    if (kind == "divisibility") member = &AxisFacts::divisibility;
    for (const auto [index, axis] : llvm::enumerate(facts.axes))
      if (std::int64_t number = 0;
          llvm::to_integer(numbers[std::min(index, numbers.size() - 1)], number))
        axis.*member = power_dividing(number);
  }
}

class AxisSolver {
 public:
  AxisSolver(const Ir& ir, const llvm::DenseSet<NodeIndex>& aligned)
      : ir_(ir), aligned_(aligned), facts_(ir.nodes.size()) {}

  /// Facts only ever shrink, so each node is visited a few times at most.
  std::vector<BlockFacts> solve() && {
    std::vector<llvm::SmallVector<NodeIndex, 2>> users(ir_.nodes.size());
    std::set<NodeIndex> waiting;
    for (const auto [index, node] : llvm::enumerate(ir_.nodes)) {
      waiting.insert(waiting.end(), index);
      for (const NodeIndex operand : node.operands) users[operand].push_back(index);
    }
    while (!waiting.empty()) {
      const NodeIndex index = waiting.extract(waiting.begin()).value();
      BlockFacts next = evaluate(index);
      if (ir_.nodes[index].name == Node::merge) narrow(next, facts_[index]);
      if (next.axes == facts_[index].axes) continue;
      facts_[index] = std::move(next);
      waiting.insert(users[index].begin(), users[index].end());
    }
    return std::move(facts_);
  }

 private:
  /// To what also holds of `other`, if that has been reached.
  static void narrow(BlockFacts& facts, const BlockFacts& other) {
    if (other.axes.empty()) return;
    if (facts.axes.empty()) facts = other;
    facts.axes.resize(other.axes.size());
    for (const auto [index, axis] : llvm::enumerate(facts.axes))
      axis = either_of(axis, other.axes[index]);
  }

  [[nodiscard]] BlockFacts evaluate(NodeIndex index) const {
    const Node& node = ir_.nodes[index];
    BlockFacts facts;
    if (node.name == Node::merge) {
      for (const NodeIndex operand : node.operands) narrow(facts, facts_[operand]);
      return facts;
    }
    for (std::size_t axis = 0; axis < std::max<std::size_t>(node.type.shape.size(), 1); ++axis)
      facts.axes.push_back(along(node, axis));
    take_hints(node, facts);
    if (aligned_.contains(index)) facts.axes.front().divisibility = launch_alignment;
    return facts;
  }

  [[nodiscard]] AxisFacts along(const Node& node, std::size_t axis) const {
    const llvm::StringRef name = node.name;
    const std::int64_t length = node.type.shape.empty() ? 1 : power_dividing(node.type.shape[axis]);
    const auto operand = [&](std::size_t which) {
      return facts_[node.operands[which]].along(axis);
    };
    if (name == "arith.constant")
      return {1, power_dividing(number_after(node.text, " ").value_or(1)), length};
    if (name == "tt.make_range")
      return {length, power_dividing(number_after(node.text, "start = ").value_or(1)), 1};
    if (node.operands.empty()) return {};

    const BlockFacts& source = facts_[node.operands.front()];
    if (name == "tt.splat") return {1, source.along(0).divisibility, length};
    if (name == "tt.expand_dims") return expanded(node, source, axis);
    if (name == "tt.broadcast") {
      const BlockType before = first_block_type(node.text.rsplit(" : ").second);
      const bool is_repeated = axis < before.shape.size() && before.shape[axis] == 1;
      return is_repeated ? AxisFacts{1, operand(0).divisibility, length} : operand(0);
    }
    if (keeps_its_values(name)) return operand(0);
    if (name == "tt.load")
      return {1, 1,
              std::min(operand(0).constancy, operand(node.operands.size() > 1 ? 1 : 0).constancy)};
    if (name == "arith.select" && node.operands.size() == 3) {
      AxisFacts chosen = either_of(operand(1), operand(2));
      if (ir_.nodes[node.operands.front()].type.shape.empty()) return chosen;
      chosen.contiguity = std::min(chosen.contiguity, operand(0).constancy);
      chosen.constancy = std::min(chosen.constancy, operand(0).constancy);
      return chosen;
    }
    return node.operands.size() == 2 ? of_two_operands(node, operand(0), operand(1)) : AxisFacts();
  }

  static AxisFacts expanded(const Node& node, const BlockFacts& source, std::size_t axis) {
    const auto added = static_cast<std::size_t>(number_after(node.text, "axis = ").value_or(0));
    if (axis != added) return source.along(axis < added ? axis : axis - 1);
    std::int64_t divisor = any_power;
    for (const AxisFacts& each : source.axes) divisor = std::min(divisor, divisor_of_all(each));
    return {.divisibility = divisor};
  }

  const Ir& ir_;
  const llvm::DenseSet<NodeIndex>& aligned_;
  std::vector<BlockFacts> facts_;
};

}  // namespace

AxisFacts sum_of(AxisFacts pointer, AxisFacts offset, int element_bytes) {
  return {std::max(std::min(pointer.contiguity, offset.constancy),
                   std::min(pointer.constancy, offset.contiguity)),
          std::min(pointer.divisibility, offset.divisibility * element_bytes),
          std::min(pointer.constancy, offset.constancy)};
}

std::vector<BlockFacts> axis_facts(const Ir& ir, const llvm::DenseSet<NodeIndex>& aligned) {
  return AxisSolver(ir, aligned).solve();
}

}  // namespace gfxocc::triton
