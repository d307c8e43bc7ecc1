// Without optimisation every variable lives on the stack, and no constant is folded. Scratch alone
// proves neither, so this looks for two things that an optimiser never leaves:
//
//     s_mov_b32 s5, 40                 a comparison of two copies, one of a constant that would fit
//     s_mov_b32 s14, -1                into the instruction, where HIP takes a variable's address
//     s_cmp_lg_u32 s5, s14
//
//     s_load_dwordx2 s[0:1], ...       and arguments that go nowhere but to the stack, from which
//     v_mov_b32 v0, s0                 the kernel's first load takes one back
//     scratch_store_dword off, v0, s33
//     scratch_load_dword v0, off, s33
#include <llvm/ADT/STLExtras.h>

#include "analysis/faults/rules.hpp"
#include "isa/ordering.hpp"

namespace gfxocc::machine {
namespace {

bool may_access_the_stack(const Operation& operation) {
  return operation.kind() == OpcodeClass::scratch_access ||
         operation.kind() == OpcodeClass::buffer_access ||
         (operation.memory && operation.memory->space == AddressSpace::flat);
}

bool only_moves_data(const Instruction& instruction) {
  const Operation& operation = *instruction.operation;
  return operation.is_scalar_move() || may_access_the_stack(operation) ||
         (operation.kind() >= OpcodeClass::vector_move &&
          operation.kind() <= OpcodeClass::read_agpr);
}

bool compares_with_unfolded_null(const Chains& chains, Node node) {
  const auto is_move = [&](Node each) { return chains.is_copy(each) && !chains.is_join(each); };
  const auto is_null = [&](Node each) {
    const Operand source = chains.operation(each)->source(0);
    return source.is_number() && source.number == -1;
  };
  if (chains.meaning(node).action != Action::compare || chains.meaning(node).bits != 32)
    return false;
  const Nodes writers = chains.writers(node);
  return writers.size() == 2 && llvm::all_of(writers, is_move) && llvm::any_of(writers, is_null);
}

bool reloads_its_arguments(const DecodedFunction& function, const Chains& chains,
                           const Target& target) {
  Nodes users;
  for (Node at = 0; at < function.graph.blocks.front().end; ++at) {
    const Operation& operation = *function.instructions[at].operation;
    if (!operation.memory || operation.memory->kind != AccessKind::load) continue;
    if (operation.unit() == ExecutionUnit::smem) {
      llvm::append_range(users, chains.users(at));
      continue;
    }
    if (!may_access_the_stack(operation) || operation.memory->has_vector_address()) return false;
    if (is_ordered_load(operation, target)) return false;  // The variable is volatile.
    bool are_only_stored = !users.empty();
    chains.walk_on(users, [&](Node node) {
      const Operation* user = chains.operation(node);
      if (user == nullptr) return false;
      const bool is_stored =
          user->memory && may_access_the_stack(*user) && !user->memory->has_vector_address();
      are_only_stored =
          are_only_stored && (is_stored || (!user->memory && user->flow == Flow::next));
      return !user->memory;
    });
    return are_only_stored;
  }
  return false;
}

}  // namespace

void advise_on_optimisation(const Subject& s, KernelCode& code, Pieces& pieces) {
  if (!s.kernel.uses_scratch() || !s.has_compiler() || s.kernel.language == Language::triton)
    return;
  const DecodedFunction& function = code.function();
  const std::ptrdiff_t moves = llvm::count_if(function.instructions, only_moves_data);
  if (3 * moves < std::ssize(function.instructions)) return;
  const Chains& chains = chains_of(code, the_kernel);
  const auto is_unfolded = [&](Node node) { return compares_with_unfolded_null(chains, node); };
  if (llvm::none_of(chains.order(), is_unfolded) &&
      !reloads_its_arguments(function, chains, *s.kernel.compiled_for))
    return;

  Advice& advice = pieces.emplace_back(s.about_kernel(AdviceCode::unoptimised, Basis::computed));
  advice.urgency = Urgency::scratch_in_loop;
  advice.finding = "The kernel was compiled without optimisation";
  advice.evidence = {concat("Its variables live in scratch memory and not in registers: ", moves,
                            " of its ", function.instructions.size(),
                            " instructions only move data about.")};
  advice.remedy =
      offer_flags(s, advice, {"-O3"})
          ? "Compile with -O3, which can be combined with -g. CMake adds no such flag unless "
            "CMAKE_BUILD_TYPE is set, for example to Release."
          : "Remove the attribute optnone or the #pragma clang optimize off that applies to it.";
  advice.remedy += " Then ask again: no other advice is given for such code.";
  advice.edit = joined(advice.change.flags, " ");
}

}  // namespace gfxocc::machine
