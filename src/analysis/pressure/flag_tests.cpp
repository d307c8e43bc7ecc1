// A uniform if-else is laid out as two ifs too. A flag tells the second what the first did:
//
//     s_mov_b64 s[0:1], -1
//     s_cbranch_scc0 header
//     ...                             the first arm
//     s_mov_b64 s[0:1], 0
//   header:
//     s_andn2_b64 vcc, exec, s[0:1]
//     s_cbranch_vccnz join
#include "analysis/pressure/lane_ways.hpp"
#include "flow/scalars.hpp"

namespace gfxocc::machine {
namespace {

/// Whether all of a flag's bits are set, or none is; absent if neither is known.
std::optional<bool> value_of(const Operand& flag, const Scalars& scalars) {
  const std::optional<Scalar> value = scalars.of(flag);
  if (value != Scalar{0} && value != Scalar{-1}) return std::nullopt;
  return scalars.of(flag, flag.registers.count - 1) == value ? std::optional(value->number != 0)
                                                             : std::nullopt;
}

bool writes(const Operation& operation, RegisterRange range) {
  return operation.flow == Flow::call ||
         std::ranges::any_of(operation.writes, [&](const RegisterRange& written) {
           return written.first < range.end() && range.first < written.end();
         });
}

struct FlagTest {
  BlockIndex block = 0;
  Operand flag;
  bool branches_if_set = false;
};

/// The test that ends a block, if it is of a flag that comes into the block.
std::optional<FlagTest> test_of(const DecodedFunction& function, BlockIndex index) {
  const Block& block = function.graph.blocks[index];
  const std::span<const Instruction> code = function.instructions_of(block);
  const Condition branch = code.back().operation->opcode->condition;
  if (block.successors.size() != 2 || block.predecessors.size() < 2 ||
      branch.flag != Condition::vcc)
    return std::nullopt;

  const auto last_to_write = [&](const auto& from, RegisterRange range) {
    return std::find_if(from, code.rend(),
                        [&](auto& each) { return writes(*each.operation, range); });
  };
  const auto condition = last_to_write(code.rbegin(), range_of(vcc_lo));
  if (condition == code.rend()) return std::nullopt;
  const Operation& test = *condition->operation;
  const Operand flag = test.source(1);
  const bool keeps_sense = test.meaning().is_logic(a_and_b);
  if (!(keeps_sense || test.meaning().is_logic(a_and_not_b)) || !test.source(0).is_exec() ||
      !flag.registers.is_scalar() || last_to_write(condition + 1, flag.registers) != code.rend())
    return std::nullopt;
  return FlagTest{index, flag, branch.is_set == keeps_sense};
}

}  // namespace

LaneWays with_flag_tests(const DecodedFunction& function, LaneWays ways) {
  const FlowGraph& graph = function.graph;
  std::vector<FlagTest> tests;
  for (const BlockIndex index : graph.postorder)
    if (const auto test = test_of(function, index)) tests.push_back(*test);
  if (tests.empty()) return ways;

  const std::vector<std::optional<Scalars>> at_end = propagate_scalars(function);
  for (const FlagTest& test : tests)
    for (const BlockIndex from : graph.blocks[test.block].predecessors)
      for (const auto& [edge, way] : llvm::zip(graph.blocks[from].successors, ways[from]))
        if (edge.to == test.block && edge.is_real() && at_end[from])
          if (const std::optional<bool> is_set = value_of(test.flag, *at_end[from]))
            way.then_by = *is_set == test.branches_if_set ? 1 : 0;
  return ways;
}

}  // namespace gfxocc::machine
