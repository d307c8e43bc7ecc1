// Where an integer divisor comes from. A size or a modulus can become a constant or a multiplier,
// but a thread's own number or the remainder of the last trip cannot.
#include "analysis/faults/divisors.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

/// When a kernel starts, its VGPRs hold nothing but the thread's number.
bool depends_on_the_thread(const Chains& chains, Node start) {
  bool depends = false;
  chains.walk_back({start}, [&](Node node) {
    // A join also has what the register held on a path that did not set it.
    depends = depends || (!chains.is_join(node) &&
                          llvm::any_of(chains.inputs(node), [&](const Chains::Input& input) {
                            return input.writer == chains.entry() && input.registers.is_vector();
                          }));
    // What is read from one lane, such as a spilled SGPR, is the same for all.
    return !depends && chains.meaning(node).action != Action::read_lane;
  });
  return depends;
}

bool is_a_shift(const Meaning& meaning) {
  return meaning.formula >= Formula::shift_left && meaning.formula <= Formula::shift_right_reversed;
}

/// `join` stands at the top of `loop`.
bool is_only_shifted(const Chains& chains, const LoopTree& tree, Node join, LoopIndex loop) {
  bool is_shifted = true;
  chains.walk_back({join}, [&](Node node) {
    if (node == chains.entry() || !is_inside(tree, chains.block_of(node), loop)) return false;
    is_shifted = is_shifted && (chains.is_copy(node) || is_a_shift(chains.meaning(node)));
    return is_shifted;
  });
  return is_shifted;
}

bool is_worked_out_by_a_loop(const Chains& chains, const LoopTree& tree, Node start) {
  bool is_carried = false;
  chains.walk_back({start}, [&](Node node) {
    if (const Operation* operation = chains.operation(node))
      return !operation->memory && chains.meaning(node).action != Action::read_lane;
    if (!chains.is_join(node)) return false;
    const BlockIndex block = chains.block_of(node);
    const std::optional<LoopIndex> loop = tree.headed_by(block);
    is_carried = is_carried || (loop && !is_only_shifted(chains, tree, node, *loop));
    return !is_carried;
  });
  return is_carried;
}

}  // namespace

bool is_known_to_the_host(KernelCode& code, FunctionIndex function, Node reciprocal) {
  const Chains& chains = chains_of(code, function);
  if (function == the_kernel && depends_on_the_thread(chains, reciprocal)) return false;
  return !is_worked_out_by_a_loop(chains, code.function(function).graph.loop_tree, reciprocal);
}

}  // namespace gfxocc::machine
