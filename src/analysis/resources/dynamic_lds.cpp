// Metadata mentions dynamic LDS only from code object v5 on, and only for some kernels.
//
// A kernel that declares no LDS and accesses some gets it at launch. But an access does not always
// show a need for it. An atomic on a generic pointer can be
// compiled to one for each address space, behind a test of the pointer:
//
//     s_mov_b64 s[0:1], src_shared_base
//     v_cmp_eq_u32 vcc, s1, v1            ; never true in a kernel without LDS
//     ...
//     ds_add_f32 v0, v1
//
// So in code that asks where LDS lies, it takes what such a test does not bring along: a plain
// store, and a barrier at which the waves share it.
//
// In a kernel that has static LDS too, the dynamic part starts where that ends. The compiler knows
// this number only late, so it never folds it into another. With 1,024 static bytes:
//
//     v_add_u32 v1, 0x400, v0             ; no static array starts here
//     ds_write_b32 v1, v2 offset:28
#include "analysis/resources/dynamic_lds.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/dataflow.hpp"
#include "support/memo.hpp"

namespace gfxocc::machine {
namespace {

/// The sources that an instruction passes into its result unscaled, as a bit for each.
unsigned summands_of(const Meaning& meaning) {
  if (meaning.adds() || meaning.action == Action::select) return 0b011;
  if (meaning.action == Action::move || meaning.action == Action::read_first_lane) return 0b001;
  if (meaning.action == Action::wide_multiply_add) return 0b100;
  if (meaning.action != Action::formula) return 0;
  using enum Formula;
  if (meaning.formula == move) return 0b001;
  if (meaning.formula == add3) return 0b111;
  if (meaning.formula >= shift_1_add && meaning.formula <= shift_4_add) return 0b010;
  return llvm::is_contained({shift_add, multiply_add, multiply_add_24}, meaning.formula) ? 0b100
                                                                                         : 0;
}

/// Follows one number through the sums that it is a part of.
class SummandSearch {
 public:
  SummandSearch(const DecodedFunction& function, std::uint32_t number)
      : function_(function), number_(static_cast<std::int32_t>(number)) {}

  bool reaches_an_lds_address() {
    const FlowGraph& graph = function_.graph;
    std::vector<RegisterSet> at_start(graph.blocks.size());
    bool is_found = false;
    solve(graph, Direction::forward, blocks_with_the_number(),
          [&](BlockIndex index, Revisit revisit) {
            RegisterSet sums = at_start[index];
            for (const Instruction& each : function_.instructions_of(graph.blocks[index])) {
              const Operation& operation = *each.operation;
              if (operation.memory && operation.memory->space == AddressSpace::lds)
                is_found |=
                    sums.overlaps(operation.operand(operation.memory->vector_address).registers);
              pass_through(operation, index, sums);
            }
            for (const Edge& edge : graph.blocks[index].successors)
              if (at_start[edge.to].grow(sums)) revisit(edge.to);
          });
    return is_found;
  }

 private:
  /// No sum can start elsewhere.
  [[nodiscard]] BlockList blocks_with_the_number() const {
    const auto has_it = [&](const Instruction& each) {
      return llvm::any_of(each.operation->operands, [&](const Operand& operand) {
        const Operand value = operand.extended();
        return value.is_number() && value.number == number_;
      });
    };
    BlockList blocks;
    for (const BlockIndex index : function_.graph.postorder)
      if (llvm::any_of(function_.instructions_of(function_.graph.blocks[index]), has_it))
        blocks.push_back(index);
    return blocks;
  }

  /// `first` is the place of the first source among the operands.
  [[nodiscard]] bool is_in_result(const Operation& operation, const Meaning& meaning,
                                  std::size_t first, const RegisterSet& sums) const {
    for (unsigned summands = summands_of(meaning), at = 0; summands >> at != 0; ++at) {
      const Operand source = operation.operand(first + at).extended();
      if ((summands >> at & 1) != 0 &&
          (source.is_number() ? source.number == number_
                              : source.registers.count != 0 && sums.has(source.registers.first)))
        return true;
    }
    return false;
  }

  /// A pointer that steps through a static array of this size, in a loop that can make one trip.
  [[nodiscard]] bool is_step(const Operation& operation, BlockIndex block) const {
    const FlowGraph& graph = function_.graph;
    const std::optional<LoopIndex> loop = graph.loop_tree.innermost[block];
    if (!loop || !operation.meaning().adds()) return false;
    const auto is_result = [&](RegisterRange each) {
      return each.first == operation.result().first;
    };
    int writes = 0;
    for (const BlockIndex index : graph.loop_tree.loops[*loop].blocks)
      for (const Instruction& each : function_.instructions_of(graph.blocks[index]))
        writes += llvm::any_of(each.operation->writes, is_result) ? 1 : 0;
    return writes == 1 && llvm::any_of(operation.reads, is_result);
  }

  void pass_through(const Operation& operation, BlockIndex block, RegisterSet& sums) const {
    const auto& [first, second] = operation.opcode->meanings;
    const bool is_short = first.action == Action::with_immediate;
    const std::array has_number{
        is_in_result(operation, first, is_short ? 0 : operation.result_count, sums),
        second &&
            is_in_result(operation, *second, operation.operands.size() - second->sources, sums)};
    const bool was_sum = has_number[0] && sums.overlaps(operation.result());
    for (const RegisterRange& range : operation.writes) sums.remove(range);
    for (const int half : {0, 1})
      if (const RegisterRange result = operation.operand(half).registers;
          has_number.at(half) && result.count != 0 && (was_sum || !is_step(operation, block)))
        sums.add(range_of(result.first));
  }

  const DecodedFunction& function_;
  std::int32_t number_;
};

}  // namespace

bool needs_lds(KernelCode& code) {
  bool accesses = false;
  bool stores = false;
  bool has_barrier = false;
  bool tests_pointers = false;
  code.each_reachable([&](const Operation& operation) {
    tests_pointers = tests_pointers || operation.reads_shared_base;
    has_barrier = has_barrier || operation.unit() == ExecutionUnit::barrier;
    if (!operation.memory || !operation.memory->is_in_lds()) return;
    accesses = true;
    stores = stores || operation.memory->data_in_lds || operation.memory->kind == AccessKind::store;
  });
  return tests_pointers ? stores && has_barrier : accesses;
}

bool addresses_lds_from(KernelCode& code, std::uint32_t end) {
  const auto search = [&] { return SummandSearch(code.function(), end).reaches_an_lds_address(); };
  // Relocations may say where its branches lead.
  if (code.context.object.elf().is_relocatable()) return search();
  // A library repeats the kernels of its headers in many code objects.
  static Memo<bool> known(100'000);
  return known.look_up(search, std::span(code.symbol.code), code.kernel.compiled_for,
                       code.kernel.mode.wave_size, end);
}

}  // namespace gfxocc::machine
