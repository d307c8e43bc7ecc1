// An inlined `printf` leaves no symbol, and no scope in the debug information. But all of its
// accesses go through one pointer, to the buffer that the host reads, and it ends with an
// interrupt:
//
//     s_load_dwordx2 s[4:5], s[0:1], 0x50             the buffer
//     global_load_dwordx2 v[0:1], v9, s[4:5]          its doorbell
//     global_store_dwordx2 v[0:1], v[2:3], off
//     s_sendmsg sendmsg(MSG_INTERRUPT)
//
// So the store before an interrupt leads back to the pointer, and the pointer leads to the rest.
#include "flow/debug_code.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/chains.hpp"
#include "isa/ordering.hpp"

namespace gfxocc::machine {
namespace {

bool accesses_the_stack(const Operation& operation) {
  return operation.memory->space == AddressSpace::scratch ||
         operation.kind() == OpcodeClass::buffer_access;
}

/// A wave keeps spilled SGPRs in the lanes of a VGPR, where the chains cannot tell them apart.
bool mixes_values(const Operation& operation) {
  return operation.kind() == OpcodeClass::write_lane || operation.flow == Flow::call;
}

/// The scalar loads of the pointer to the host's buffer.
Nodes loads_of_host_buffer(const DecodedFunction& function, const Chains& chains) {
  Nodes doorbells;
  std::optional<Node> last_store;
  for (const auto& [at, each] : llvm::enumerate(function.instructions)) {
    const Operation& operation = *each.operation;
    if (operation.memory && operation.memory->kind == AccessKind::store &&
        !accesses_the_stack(operation))
      last_store = at;
    if (last_store && interrupts_host(operation))
      doorbells.append(chains.address_writers(*last_store));
  }
  Nodes loads;
  chains.walk_back(doorbells, [&](Node node) {
    const Operation* operation = chains.operation(node);
    if (operation == nullptr) return true;
    if (operation->unit() != ExecutionUnit::smem) return !mixes_values(*operation);
    if (operation->result().count == 2) loads.push_back(node);
    return false;
  });
  return loads;
}

/// By node, whether its value comes from one of `sources`. A register may hold a dead value on one
/// way into a join, so there all the ways that bring more than a constant must agree.
std::vector<bool> values_from(const Chains& chains, const Nodes& sources) {
  std::vector<bool> is_from(chains.size());
  std::vector<bool> may_vary(chains.size());
  may_vary[chains.entry()] = true;
  for (const Node node : sources) is_from[node] = true;
  for (const Node node : chains.order()) {
    const Nodes writers = chains.writers(node);
    may_vary[node] =
        !chains.is_copy(node) || llvm::any_of(writers, [&](Node each) { return may_vary[each]; });
    if (llvm::none_of(writers, [&](Node each) { return is_from[each]; })) continue;
    if (chains.is_join(node))
      is_from[node] =
          llvm::all_of(writers, [&](Node each) { return is_from[each] || !may_vary[each]; });
    else if (!mixes_values(*chains.operation(node)))
      is_from[node] = true;
  }
  return is_from;
}

/// By instruction, whether it accesses the host's buffer or reads the text that is printed.
std::vector<bool> accesses_of_printf(const DecodedFunction& function) {
  const Chains chains(function);
  Nodes constants;
  for (const auto& [at, each] : llvm::enumerate(function.instructions))
    if (each.operation->kind() == OpcodeClass::get_pc) constants.push_back(at);
  const std::vector<bool> in_buffer = values_from(chains, loads_of_host_buffer(function, chains));
  const std::vector<bool> in_constants = values_from(chains, constants);

  std::vector<bool> prints(function.instructions.size());
  Nodes sent;
  for (const auto& [at, each] : llvm::enumerate(function.instructions)) {
    if (!each.operation->memory) continue;
    prints[at] =
        llvm::any_of(chains.address_writers(at), [&](Node node) { return in_buffer[node]; });
    if (prints[at] && each.operation->memory->kind == AccessKind::store) sent.push_back(at);
  }
  // The text is among the constants, and goes nowhere but into the buffer.
  chains.walk_back(sent, [&](Node node) {
    const Operation* operation = chains.operation(node);
    if (operation == nullptr || !operation->memory || prints[node])
      return operation == nullptr || !mixes_values(*operation);
    prints[node] = in_constants[node] && operation->unit() == ExecutionUnit::vmem;
    return false;
  });
  return prints;
}

/// What the memory accesses and the calls of some code are for.
struct Purposes {
  bool prints = false;
  bool works = false;

  void add(const Purposes& more) { *this = {prints || more.prints, works || more.works}; }
  [[nodiscard]] bool only_prints() const { return prints && !works; }
};

std::vector<Purposes> purposes_by_block(const CallTree& calls, const ReachedFunction& reached,
                                        bool is_inlined) {
  const DecodedFunction& function = *reached.function;
  std::vector<bool> prints =
      is_inlined ? accesses_of_printf(function) : std::vector<bool>(function.instructions.size());
  for (const Call& call : reached.calls)
    if (debug_kind_of(*calls.functions[call.callee].function->symbol) == DebugKind::printing)
      prints[call.instruction] = true;
  std::vector<Purposes> purposes(function.graph.blocks.size());
  for (const auto& [block, purpose] : llvm::zip(function.graph.blocks, purposes)) {
    for (std::size_t at = block.first; at < block.end; ++at) {
      const Operation& operation = *function.instructions[at].operation;
      const bool works = operation.flow == Flow::call ||
                         operation.unit() == ExecutionUnit::matrix ||
                         (operation.memory && operation.unit() != ExecutionUnit::smem &&
                          !accesses_the_stack(operation));
      purpose.add({prints[at] || interrupts_host(operation), works && !prints[at]});
    }
  }
  return purposes;
}

}  // namespace

std::optional<DebugKind> debug_kind_of(const FunctionSymbol& function) {
  const auto begins = [&](std::string_view prefix) { return function.name.starts_with(prefix); };
  if (begins("__assert_fail") || begins("__assertfail") || begins("_wassert"))
    return DebugKind::assertion;
  if (begins("__ockl_printf_") || begins("__ockl_fprintf_") || begins("__printf_alloc"))
    return DebugKind::printing;
  return std::nullopt;
}

bool is_in_inlined_printf(const DecodedFunction& function, const Instruction& instruction) {
  // The library's own functions also call on the host for other services, such as `malloc`.
  return interrupts_host(*instruction.operation) && !function.symbol->name.starts_with("__ockl_");
}

BlockList blocks_of_printf(const CallTree& calls, const ReachedFunction& reached) {
  const DecodedFunction& function = *reached.function;
  const bool is_inlined = llvm::any_of(function.instructions, [&](const Instruction& each) {
    return is_in_inlined_printf(function, each);
  });
  if (!is_inlined && reached.calls.empty()) return {};
  const std::vector<Purposes> by_block = purposes_by_block(calls, reached, is_inlined);

  // In a loop that only prints, the blocks without any access belong to the printing too.
  const LoopTree& tree = function.graph.loop_tree;
  std::vector<Purposes> by_loop(tree.loops.size());
  for (const BlockIndex block : function.graph.postorder) {
    const std::optional<LoopIndex> loop = tree.innermost[block];
    if (!loop) continue;
    by_loop[*loop].add(by_block[block]);
    if (tree.loops[*loop].header == block && tree.loops[*loop].parent)
      by_loop[*tree.loops[*loop].parent].add(by_loop[*loop]);
  }
  BlockList blocks;
  for (const BlockIndex block : function.graph.postorder) {
    const std::optional<LoopIndex> loop = tree.innermost[block];
    if (by_block[block].only_prints() || (loop && by_loop[*loop].only_prints()))
      blocks.push_back(block);
  }
  return blocks;
}

}  // namespace gfxocc::machine
