// A floating-point atomic that is a loop, on a target that has an instruction for it:
//
//     again:
//       v_add_f32 v4, v5, v1                          one operation on the old value,
//       global_atomic_cmpswap v4, v[2:3], v[4:5]      at an address that does not change,
//       v_cmp_eq_u32 vcc, v4, v5                      until the old value comes back
//       v_mov_b32 v5, v4
//       ...
//
// A lock or a hash table swaps in something else, or at another address, and is left alone.
#include "analysis/faults/rules.hpp"
#include "isa/ordering.hpp"

namespace gfxocc::machine {
namespace {

struct SwapLoop {
  Site swap;
  FloatStep step = FloatStep::none;

  [[nodiscard]] bool is_double() const { return swap.operation->memory->width == 8; }
  [[nodiscard]] bool is_in_lds() const { return swap.operation->memory->is_in_lds(); }
};

/// What the loop of a compare-and-swap does to the value that came back, if that is one step.
std::optional<FloatStep> step_repeated_by(KernelCode& code, const Site& swap, LoopIndex loop) {
  const Chains& chains = chains_of(code, swap.function);
  const LoopTree& tree = code.function(swap.function).graph.loop_tree;
  const auto is_in_loop = [&](Node node) {
    return node != chains.entry() && is_inside(tree, chains.block_of(node), loop);
  };
  std::optional<FloatStep> step;
  Nodes operands;
  int steps = 0;
  chains.walk_back(chains.writers(swap.at), [&](Node node) {
    if (!is_in_loop(node) || node == swap.at) return false;
    if (chains.floats(node).step != FloatStep::none) {
      step = chains.floats(node).step;
      operands = chains.writers(node);
      ++steps;
    }
    return chains.is_copy(node);
  });
  if (steps != 1) return std::nullopt;
  bool takes_old_value = false;
  chains.walk_back(operands, [&](Node node) {
    if (!is_in_loop(node)) return false;
    // Some loops read the old value again in each trip.
    const Operation* operation = chains.operation(node);
    takes_old_value = takes_old_value || (operation != nullptr && operation->memory);
    // A minimum or maximum first quiets a NaN, by taking the maximum of the value and itself.
    return chains.is_copy(node) ||
           (step == FloatStep::min_or_max && chains.floats(node).step == step);
  });
  return takes_old_value ? step : std::nullopt;
}

std::vector<SwapLoop> needless_swap_loops(KernelCode& code) {
  std::vector<SwapLoop> found;
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index) {
    for (Node at = 0; const Instruction& each : code.function(index).instructions) {
      const Node node = at++;
      if (!is_compare_and_swap(*each.operation)) continue;
      const Site swap = site_of(code, index, node);
      const std::optional<LoopIndex> loop = loop_of(code, swap);
      // A longer loop does more than repeat the atomic.
      if (swap.runs == 0 || !loop || !code.weights(index).polls[*loop]) continue;
      const SwapLoop candidate{swap, step_repeated_by(code, swap, *loop).value_or(FloatStep::none)};
      if (has_float_atomic(*code.kernel.compiled_for, candidate.step, candidate.is_double(),
                           candidate.is_in_lds()))
        found.push_back(candidate);
    }
  }
  return found;
}

std::string cure_of_swap_loop(const Subject& s, const SwapLoop& loop, Advice& advice) {
  const std::string_view function =
      loop.step == FloatStep::add ? "atomicAdd" : "atomicMin or atomicMax";
  std::string by_hand =
      concat("If the source has a loop around atomicCAS here, call ", function, " in its place.");
  if (loop.is_in_lds()) return by_hand;
  if (loop.step == FloatStep::add && !loop.is_double() &&
      float_atomic_flushes_denormals(*s.kernel.compiled_for)) {
    const std::string price =
        " The instruction flushes denormal numbers to zero, and is unsafe on fine-grained memory, "
        "such as pinned host memory.";
    if (offer_flags(s, advice, {"-munsafe-fp-atomics"}))
      return concat("Compile with -munsafe-fp-atomics, or call unsafeAtomicAdd here alone.", price,
                    advice.basis == Basis::compiled ? "" : " " + by_hand);
    return concat("Call unsafeAtomicAdd in place of the loop around atomicCAS.", price);
  }
  return concat(by_hand,
                " Otherwise the compiler is allowing for fine-grained memory, such as pinned host "
                "memory, on which the instruction is unsafe. If this memory comes from hipMalloc, ",
                offer_flags(s, advice, {"-munsafe-fp-atomics"})
                    ? "compile with -munsafe-fp-atomics and "
                    : "",
                "leave out -fatomic-fine-grained-memory.");
}

}  // namespace

void advise_on_cas_atomics(const Subject& s, KernelCode& code, Pieces& pieces) {
  const std::vector<SwapLoop> loops = needless_swap_loops(code);
  if (loops.empty()) return;
  const SwapLoop& worst =
      *std::ranges::max_element(loops, {}, [](const SwapLoop& each) { return each.swap.runs; });
  // How often a loop repeats depends on the data, so its share cannot be told.
  Advice advice = advice_at(s, code, AdviceCode::cas_atomic, worst.swap);
  advice.finding = concat(
      "An atomic ", worst.step == FloatStep::add ? "addition" : "minimum or maximum", " of a ",
      worst.is_double() ? "double" : "float", " is done by a compare-and-swap loop");
  advice.evidence = {
      concat("The loop tries again whenever another thread has changed the value, so it slows down "
             "sharply when many threads update one address. ",
             s.kernel.compiled_for->name, " has a single instruction for this operation.")};
  Sites swaps;
  for (const SwapLoop& each : loops) swaps.push_back(each.swap);
  name_other_lines(code, swaps, advice);
  advice.outcome = "one instruction, which never has to try again";
  give(s, pieces, advice,
       {.source = cure_of_swap_loop(s, worst, advice),
        .triton = "Call tl.atomic_add, tl.atomic_min or tl.atomic_max with sem=\"relaxed\" and "
                  "scope=\"gpu\", and not tl.atomic_cas in a loop.",
        .assembly =
            "Use the floating-point atomic instruction, unless the memory is fine-grained."});
}

}  // namespace gfxocc::machine
