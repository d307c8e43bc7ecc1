// A loop that spins on a flag, or repeats a compare-and-swap until it wins, is no place where a
// kernel does its work, however often it goes round:
//
//     again:
//       global_load_dword v1, v0, s[0:1] glc     the address is the same in every trip,
//       s_waitcnt vmcnt(0)
//       v_cmp_eq_u32 vcc, 0, v1                  and what comes back decides whether to go on
//       s_cbranch_vccnz again
#include "flow/polling.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

/// A compare-and-swap of a packed half, with its masks, takes about thirty instructions. A longer
/// loop does some work besides.
constexpr std::size_t longest_poll = 48;

/// The registers and flags whose values come from some source.
struct Dependents {
  RegisterSet registers;
  bool scc = false;
  bool exec = false;

  [[nodiscard]] bool has(const Operand& operand) const {
    return operand.is_exec() ? exec : registers.overlaps(operand.registers);
  }

  void pass_through(const Operation& operation, bool is_source) {
    const bool depends =
        is_source || (scc && operation.meaning().action == Action::select) ||
        llvm::any_of(operation.reads, [&](RegisterRange each) { return registers.overlaps(each); });
    for (const RegisterRange& range : operation.writes)
      depends ? registers.add(range) : registers.remove(range);
    if (operation.opcode->writes_scc) scc = depends;
    if (operation.exec != ExecChange::none) exec = depends;
  }

  [[nodiscard]] bool decide(const Operation& branch) const {
    const Condition::Flag flag = branch.opcode->condition.flag;
    return (flag == Condition::scc && scc) || (flag == Condition::exec && exec) ||
           (flag == Condition::vcc && registers.has(vcc_lo));
  }
};

bool may_be_in_a_poll(const Operation& operation, const Dependents& changing) {
  if (!operation.memory)
    return operation.flow != Flow::call && operation.unit() != ExecutionUnit::matrix &&
           operation.unit() != ExecutionUnit::barrier;
  const MemoryAccess& access = *operation.memory;
  return access.kind != AccessKind::store &&
         llvm::none_of(std::array{access.vector_address, access.scalar_base, access.scalar_offset},
                       [&](std::uint8_t at) { return changing.has(operation.operand(at)); });
}

}  // namespace

bool only_polls(const DecodedFunction& function, const LoopBody& body) {
  Dependents changing;
  std::size_t length = 0;
  for (const BodyBlock& each : body) {
    length += each.block->end - each.block->first;
    if (length > longest_poll || !each.is_own) return false;
    for (const Instruction& instruction : function.instructions_of(*each.block))
      for (const RegisterRange& range : instruction.operation->writes)
        changing.registers.add(range);
  }

  Dependents loaded;
  bool waits = false;
  for (const BodyBlock& each : body) {
    for (const Instruction& instruction : function.instructions_of(*each.block)) {
      const Operation& operation = *instruction.operation;
      if (!may_be_in_a_poll(operation, changing)) return false;
      changing.pass_through(operation, operation.memory.has_value());
      loaded.pass_through(operation, operation.memory.has_value());
      waits = waits || operation.kind() == OpcodeClass::sleep || loaded.decide(operation);
    }
  }
  return waits;
}

}  // namespace gfxocc::machine
