// Fences that write back or invalidate the L2 cache again and again. The code cannot show whether
// another workgroup needs that order, with one exception: a loop that also waits for a flag in
// memory is surely talking to one.
#include "analysis/faults/rules.hpp"
#include "isa/ordering.hpp"

namespace gfxocc::machine {
namespace {

/// Taking and leaving a lock makes two fences. More than that in straight code is an unrolled loop.
constexpr int most_fences_of_a_lock = 2;

/// By loop, whether it or a loop inside it watches memory that others write: it spins, or has an
/// atomic load. A loop that retries an addition waits for nobody.
std::vector<bool> find_waiting_loops(KernelCode& code, FunctionIndex index) {
  const DecodedFunction& function = code.function(index);
  const std::vector<Loop>& loops = function.graph.loop_tree.loops;
  std::vector<bool> waits(loops.size());
  for (LoopIndex place = 0; place < loops.size(); ++place) {
    bool computes = false;
    bool watches = false;
    for (const BlockIndex block : loops[place].blocks) {
      for (const Instruction& each : function.instructions_of(function.graph.blocks[block])) {
        const Operation& operation = *each.operation;
        computes = computes || floats_of(operation).step != FloatStep::none;
        watches = watches || (loads_global_memory(code.kernel, operation) &&
                              is_ordered_load(operation, *code.kernel.compiled_for));
      }
    }
    if (code.weights(index).polls[place] ? computes : !watches) continue;
    for (std::optional loop = place; loop && !waits[*loop]; loop = loops[*loop].parent)
      waits[*loop] = true;
  }
  return waits;
}

}  // namespace

void advise_on_device_fences(const Subject& s, KernelCode& code, Pieces& pieces) {
  const auto fence_of = [&](const Operation& each) {
    return l2_fence_of(each, *s.kernel.compiled_for);
  };
  Sites fences = hot_code_where(
      code, [&](const Operation& each) { return fence_of(each).action != CacheAction::none; });
  std::erase_if(fences, [&](const Site& site) {
    // The device library's `malloc` has fences of its own, which its callers cannot change.
    if (code.function(site.function).symbol->name.starts_with("__ockl_")) return true;
    const std::optional<LoopIndex> loop = loop_of(code, site);
    return loop && code.ask<find_waiting_loops>(site.function)[*loop];
  });
  const auto count = [&](CacheAction action) {
    return std::ranges::count(fences, action,
                              [&](const Site& each) { return fence_of(*each.operation).action; });
  };
  const auto repeats = [](const Site& each) { return each.runs > 1; };
  if (std::ranges::any_of(fences, repeats))
    std::erase_if(fences, std::not_fn(repeats));
  else if (std::max(count(CacheAction::writes_back), count(CacheAction::invalidates)) <=
           most_fences_of_a_lock)
    return;

  // What a fence costs depends on what the cache holds, so its share cannot be told.
  const Site& worst = *std::ranges::max_element(fences, {}, &Site::runs);
  Advice advice = advice_at(s, code, AdviceCode::device_fence, worst);
  const bool is_system_wide = fence_of(*worst.operation).is_system_wide;
  advice.finding = concat("A ", is_system_wide ? "system" : "device", "-wide memory fence runs ",
                          repeats(worst) ? "in every trip of a loop" : "again and again");
  std::vector<std::string> actions;
  if (count(CacheAction::writes_back) > 0) actions.emplace_back("writes back");
  if (count(CacheAction::invalidates) > 0) actions.emplace_back("invalidates");
  advice.evidence = {
      concat("Each time it ", joined(actions, " and "),
             " the L2 cache, which slows the other workgroups that share that cache too.")};
  name_other_lines(code, fences, advice);
  const std::string_view condition =
      " Keep the fence if another workgroup or the host relies on the order of these accesses.";
  give(
      s, pieces, advice,
      {.source = concat(
           "It comes from ", is_system_wide ? "__threadfence_system()" : "__threadfence()",
           ", or from an atomic whose order is not relaxed. Within one workgroup, "
           "__syncthreads() or __threadfence_block() is enough, and a counter needs only "
           "__ATOMIC_RELAXED. If the results are read only at the end, fence once, after the loop.",
           condition),
       .triton =
           concat("Pass sem=\"relaxed\" to the atomic, whose default is \"acq_rel\".", condition),
       .assembly = concat("Fence once, after the loop, or only at the scope of the workgroup.",
                          condition)});
}

}  // namespace gfxocc::machine
