#include "analysis/memory/lanes/slice.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/dataflow.hpp"

namespace gfxocc::machine {
namespace {

bool hides_registers(const Instruction& instruction) {
  const Operation& operation = *instruction.operation;
  return operation.flow == Flow::call || operation.kind() == OpcodeClass::undecoded ||
         operation.opcode->is_indexed() || operation.kind() == OpcodeClass::indexing_on;
}

bool leaves_the_graph(const DecodedFunction& function, const Block& block) {
  const Operation& last = *function.instructions[block.end - 1].operation;
  if (last.flow == Flow::next || last.flow == Flow::end) return false;
  return block.successors.size() < (last.always_jumps() ? 1 : 2);
}

bool may_touch_spills(const MemoryAccess& access) {
  return access.space == AddressSpace::scratch || access.space == AddressSpace::buffer ||
         access.space == AddressSpace::flat;
}

/// Whether it does more than write SCC and the registers that it lists.
bool always_runs(const Operation& operation) {
  const auto is_listed = [](const Operand& each) { return each.kind == Operand::Kind::registers; };
  if (operation.exec != ExecChange::none ||
      !llvm::all_of(operation.operands.first(operation.result_count), is_listed))
    return true;
  if (operation.memory) return may_touch_spills(*operation.memory);
  return operation.unit() == ExecutionUnit::branch || operation.unit() == ExecutionUnit::barrier;
}

RegisterRange whole(RegisterRange range) { return range_of(range.first, range.count); }

void add_sources(const Operation& operation, bool is_needed, RegisterSet& needed) {
  for (const RegisterRange& range : operation.reads)
    if (operation.unit() == ExecutionUnit::valu || range.is_scalar()) needed.add(whole(range));
  needed.add(operation.upper_addend);
  if (!operation.memory) return;
  const MemoryAccess& access = *operation.memory;
  if (is_needed) needed.add(whole(operation.operand(access.vector_address).registers));
  if (access.kind == AccessKind::store && !access.has_vector_address())
    needed.add(whole(operation.operand(access.data).registers));
}

}  // namespace

Slice::Slice(const DecodedFunction& function)
    : function_(&function),
      roles_(function.instructions.size()),
      needed_(function.graph.blocks.size()),
      needs_scc_(function.graph.blocks.size()),
      leads_(function.graph.blocks.size()) {}

std::optional<Slice> Slice::of_nothing(const DecodedFunction& function) {
  const FlowGraph& graph = function.graph;
  Slice slice(function);
  for (const BlockIndex index : graph.postorder) {
    const Block& block = graph.blocks[index];
    if (leaves_the_graph(function, block)) return std::nullopt;
    for (std::size_t at = block.first; at < block.end; ++at) {
      const Instruction& instruction = function.instructions[at];
      if (hides_registers(instruction)) return std::nullopt;
      if (always_runs(*instruction.operation)) slice.roles_[at] = runs;
    }
  }
  return slice;
}

Slice Slice::with(llvm::ArrayRef<std::size_t> instructions) const {
  const FlowGraph& graph = function_->graph;
  Slice slice = *this;
  for (const std::size_t at : instructions) {
    slice.roles_[at] = std::max(slice.roles_[at], is_needed);
    slice.leads_[graph.block_of(at)] = true;
  }
  solve(graph, Direction::backward, [&](BlockIndex index, Revisit revisit) {
    if (slice.go_back_through(index))
      std::ranges::for_each(graph.blocks[index].predecessors, revisit);
  });
  return slice;
}

bool Slice::go_back_through(BlockIndex index) {
  const DecodedFunction& function = *function_;
  const Block& block = function.graph.blocks[index];
  const bool led = leads_[index];
  RegisterSet needed;
  bool needs_scc = false;
  for (const Edge& edge : block.successors) {
    needed |= needed_[edge.to];
    needs_scc = needs_scc || needs_scc_[edge.to];
    if (leads_[edge.to]) leads_[index] = true;
  }
  if (!leads_[index]) return false;
  for (std::size_t at = block.end; at-- > block.first;) {
    const Operation& operation = *function.instructions[at].operation;
    const bool replaces =
        !operation.keeps_old_value && operation.opcode->result == ResultPart::whole;
    const bool is_scalar = operation.unit() == ExecutionUnit::salu;
    Role& role = roles_[at];
    for (const RegisterRange& range : operation.writes) {
      if (!needed.overlaps(range)) continue;
      role = std::max(role, range.is_scalar() && !is_scalar ? writes_needed_carry : is_needed);
      if (replaces && range.halves == both_halves) needed.remove(range);
    }
    if (operation.opcode->writes_scc && std::exchange(needs_scc, false)) role = writes_needed_carry;
    if (role == idle) continue;
    add_sources(operation, role >= is_needed, needed);
    needs_scc = needs_scc || operation.reads_scc();
  }
  const bool newly_needs_scc = needs_scc && !needs_scc_[index];
  if (needs_scc) needs_scc_[index] = true;
  return needed_[index].grow(needed) || newly_needs_scc || !led;
}

}  // namespace gfxocc::machine
