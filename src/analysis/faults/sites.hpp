// The instructions that do a kernel's work, in which the rules of this folder look for faults.
#pragma once

#include "analysis/cycles/remedy.hpp"
#include "analysis/waits/path.hpp"
#include "flow/chains.hpp"

namespace gfxocc::machine {

/// An instruction of the kernel or of a function that it calls.
struct Site {
  FunctionIndex function = the_kernel;
  Node at = 0;
  BlockIndex block = 0;
  double runs = 0;
  const Operation* operation = nullptr;
};

using Sites = std::vector<Site>;

/// Those of `hot_instructions`: by function, and then in layout order.
const Sites& hot_code(KernelCode& code);

Sites hot_code_where(KernelCode& code, const auto& test) {
  Sites found;
  for (const Site& site : hot_code(code))
    if (test(*site.operation)) found.push_back(site);
  return found;
}

/// Sites that are in the order of their functions, cut where the function changes.
std::vector<std::span<const Site>> by_function(std::span<const Site> sites);

Site site_of(KernelCode& code, const PathStep& step);
/// The node must have an operation.
Site site_of(KernelCode& code, FunctionIndex function, Node node);

/// The instructions of those nodes that are hot, each once and in layout order.
Sites hot_sites_of(KernelCode& code, FunctionIndex function, llvm::ArrayRef<Node> nodes);

Instructions instructions_of(KernelCode& code, std::span<const Site> sites);

const Chains& chains_of(KernelCode& code, FunctionIndex function);

std::optional<LoopIndex> loop_of(KernelCode& code, const Site& site);

/// Whether these nodes give the same values in every trip of a loop.
bool is_invariant(KernelCode& code, FunctionIndex function, const Nodes& nodes, LoopIndex loop);

/// For how long a wave holds the VALU or the matrix pipe with it. Without costs, every such
/// instruction counts as one.
int arithmetic_cycles(IssueCosts* costs, const Operation& operation);
/// Of all their runs.
double arithmetic_cycles(KernelCode& code, std::span<const Site> sites);

/// Whether each lane accesses global memory. Where buffer instructions reach the stack, those that
/// do are left out.
bool accesses_global_memory(const Kernel& kernel, const Operation& operation);

inline bool loads_global_memory(const Kernel& kernel, const Operation& operation) {
  return accesses_global_memory(kernel, operation) && operation.memory->kind == AccessKind::load;
}

}  // namespace gfxocc::machine
