// Accesses through a pointer whose address space the compiler could not tell. A flat instruction
// counts as an access of both LDS and global memory, so a wait for either kind waits for it too.
#include <llvm/ADT/STLExtras.h>

#include "analysis/faults/rules.hpp"
#include "isa/ordering.hpp"

namespace gfxocc::machine {
namespace {

/// Where the pointers of some flat accesses come from.
struct Origins {
  bool lds = false;
  bool memory = false;
  bool parameter = false;
};

/// A kernel reads its arguments through a pointer that it has from its start.
bool loads_an_argument(const Chains& chains, FunctionIndex index, Node load) {
  return index == the_kernel && chains.operation(load)->unit() == ExecutionUnit::smem &&
         llvm::all_of(chains.writers(load), [&](Node each) { return each == chains.entry(); });
}

Origins origins_of(KernelCode& code, std::span<const Site> accesses) {
  const FunctionIndex index = accesses.front().function;
  const Chains& chains = chains_of(code, index);
  Nodes addresses;
  for (const Site& access : accesses) addresses.append(chains.address_writers(access.at));
  Origins origins;
  chains.walk_back(addresses, [&](Node node) {
    origins.parameter = origins.parameter || (node == chains.entry() && index != the_kernel);
    const Operation* operation = chains.operation(node);
    if (operation == nullptr) return true;
    origins.lds = origins.lds || operation->reads_shared_base;
    origins.memory = origins.memory || (operation->memory && operation->result().count >= 2 &&
                                        !loads_an_argument(chains, index, node));
    return !operation->memory;
  });
  return origins;
}

/// Whether it loads the pointer that its own next trip follows.
bool chases_pointers(KernelCode& code, const Site& access) {
  if (access.runs <= 1 || access.operation->result().count < 2) return false;
  const Chains& chains = chains_of(code, access.function);
  bool returns = false;
  chains.walk_back(chains.address_writers(access.at), [&](Node node) {
    returns = returns || node == access.at;
    return !returns && (chains.operation(node) == nullptr || !chains.operation(node)->memory);
  });
  return returns;
}

/// Of a volatile or an atomic variable.
bool is_ordered(const Kernel& kernel, const Operation& operation) {
  return operation.memory->kind != AccessKind::atomic &&
         is_ordered_load(operation, *kernel.compiled_for);
}

/// Whether it has the waits for LDS and for scalar loads to itself, in its loop or in code without
/// loops. With another instruction it would then be awaited just the same.
bool is_alone(KernelCode& code, const Site& access) {
  return llvm::none_of(hot_code(code), [&](const Site& other) {
    const Operation& operation = *other.operation;
    const bool shares_waits = operation.unit() == ExecutionUnit::lds ||
                              operation.unit() == ExecutionUnit::smem ||
                              (operation.memory && operation.memory->space == AddressSpace::flat);
    return shares_waits && other.runs >= access.runs &&
           (other.function != access.function || other.at != access.at);
  });
}

std::string cure_of_flat_access(KernelCode& code, const Site& site, const Origins& origins) {
  if (origins.lds)
    return "If the variable or pointer is volatile, that is the cause: drop it, and order the "
           "accesses with barriers or atomics. Otherwise the pointer can lead to __shared__ memory "
           "as well as elsewhere. Then give each kind of memory a loop or a branch of its own, and "
           "choose between those, not between pointers.";
  const std::string_view cast =
      "cast it with __attribute__((address_space(1))), which says that it leads to global memory. "
      "The cast is wrong if it can ever point to __shared__ or local variables.";
  if (origins.parameter)
    return concat("The pointer is a parameter of ", code.callee_name(site.function).view(),
                  ", which is not inlined. Mark that function __forceinline__, or ", cast);
  return concat(origins.memory ? "The pointer seems to come from memory. " : "",
                "Pass the pointer as an argument of the kernel, without volatile and without a "
                "detour through an integer, or ",
                cast);
}

}  // namespace

void advise_on_flat_access(const Subject& s, KernelCode& code, Pieces& pieces) {
  // Older targets have no other instructions for global memory.
  if (s.kernel.compiled_for->generation < 9) return;
  Sites accesses = hot_code_where(code, [](const Operation& each) {
    return each.memory && each.memory->space == AddressSpace::flat;
  });
  std::erase_if(accesses, [&](const Site& each) { return !s.is_hot(each.runs); });
  if (accesses.empty()) return;
  const Site worst = on_busiest_line(code, accesses);
  Sites own = accesses;
  std::erase_if(own, [&](const Site& each) {
    return each.function != worst.function || each.block != worst.block;
  });
  const Origins origins = origins_of(code, own);
  // A pointer to the stack is a matter of `private_array`.
  if (!origins.lds && advising::includes(pieces, AdviceCode::private_array)) return;

  // These are awaited one by one with any instruction.
  const auto is_awaited = [&](const Site& each) {
    return is_ordered(s.kernel, *each.operation) || chases_pointers(code, each);
  };
  if (!origins.lds && llvm::any_of(own, is_awaited)) return;

  if (!origins.lds && !origins.parameter && is_alone(code, worst)) return;
  // The model of cycles does not know what a flat access costs, so there is no share.
  Advice advice = advice_at(s, code, AdviceCode::flat_access, worst);
  advice.finding = "The compiler cannot tell which kind of memory a pointer leads to";
  advice.evidence = {
      concat("So the hot code has ", accesses.size(), " generic (flat) ",
             accesses.size() == 1 ? "access" : "accesses",
             ". Such an access holds up the waits for both global and __shared__ memory.")};
  name_other_lines(code, accesses, advice);
  give(s, pieces, advice, {.source = cure_of_flat_access(code, worst, origins)});
}

}  // namespace gfxocc::machine
