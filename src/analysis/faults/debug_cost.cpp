// A kernel is allocated the registers and the stack of its `assert` or `printf` even if that never
// runs. What it would need without them is estimated from the rest of its code.
#include <llvm/ADT/STLExtras.h>

#include "advise/phrases.hpp"
#include "analysis/faults/rules.hpp"
#include "analysis/pressure/function_liveness.hpp"
#include "analysis/pressure/pressure.hpp"
#include "flow/debug_code.hpp"

namespace gfxocc::machine {
namespace {

struct DebugCalls {
  Sites asserts;
  Sites prints;
  bool have_stack = false;  ///< The functions behind them have a frame.
};

bool may_use_scratch(const Kernel& kernel, const Operation& operation) {
  return operation.unit() == ExecutionUnit::vmem && operation.memory &&
         (operation.memory->space == AddressSpace::flat ||
          !accesses_global_memory(kernel, operation));
}

bool has_frame(const Kernel& kernel, const DecodedFunction& function) {
  return llvm::any_of(function.instructions, [&](const Instruction& each) {
    return may_use_scratch(kernel, *each.operation);
  });
}

DebugCalls find_debug_calls(KernelCode& code) {
  DebugCalls found;
  const std::vector<ReachedFunction>& functions = code.calls().functions;
  std::vector<bool> is_behind(functions.size());
  for (FunctionIndex index = 0; index < functions.size(); ++index) {
    const DecodedFunction& function = *functions[index].function;
    const auto site_at = [&](std::size_t at) {
      return Site{index, static_cast<Node>(at), function.graph.block_of(at), 0,
                  function.instructions[at].operation};
    };
    for (const Call& call : functions[index].calls) {
      const std::optional<DebugKind> kind = debug_kind_of(*functions[call.callee].function->symbol);
      if (kind || is_behind[index]) is_behind[call.callee] = true;
      if (kind && !is_behind[index])
        (kind == DebugKind::assertion ? found.asserts : found.prints)
            .push_back(site_at(call.instruction));
    }
    if (is_behind[index]) {
      found.have_stack = found.have_stack || has_frame(code.kernel, function);
      continue;
    }
    for (const auto& [at, each] : llvm::enumerate(function.instructions))
      if (is_in_inlined_printf(function, each))
        if (const Site site = site_at(at); function.graph.blocks[site.block].is_reachable)
          found.prints.push_back(site);
  }
  return found;
}

/// Visits each instruction that a wave is taken to run, hot or not. That leaves out debug code.
void each_that_runs(KernelCode& code, llvm::function_ref<void(const PathStep&)> visit) {
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index) {
    const DecodedFunction& function = code.function(index);
    for (const auto& [block, runs] : llvm::zip(function.graph.blocks, code.weights(index).runs))
      for (std::size_t at = block.first; runs > 0 && at < block.end; ++at)
        visit({&function.instructions[at], index, at});
  }
}

/// The most VGPRs that are live in code that is not for debugging, and whether that has a stack.
std::pair<int, bool> needs_of_the_rest(KernelCode& code) {
  int vgprs = 0;
  bool has_stack = false;
  each_that_runs(code, [&](const PathStep& step) {
    // What is live at a call includes all that the callee holds.
    if (step.operation().flow != Flow::call)
      vgprs = std::max(vgprs, liveness_of(code, step.function).live[step.index].total_vgprs);
    has_stack = has_stack || may_use_scratch(code.kernel, step.operation());
  });
  return {vgprs, has_stack};
}

std::string cure_of_debug_code(const Subject& s, const DebugCalls& calls, Advice& advice) {
  if (!calls.prints.empty())
    return concat(
        "Remove the printf, or put it behind a macro that a release build leaves out.",
        calls.asserts.empty() ? "" : " Compile that build with -DNDEBUG, which drops the asserts.",
        " A condition around it does not help, since the cost is there even if it never runs.");
  if (!offer_flags(s, advice, {"-DNDEBUG"}))
    return "Remove the assert, or check the condition on the host before the launch.";
  advice.edit = "-DNDEBUG";
  return "Compile with -DNDEBUG, which drops every assert of the file, or check the condition on "
         "the host before the launch.";
}

}  // namespace

bool only_checks(KernelCode& code) {
  if (calling_of(code.calls()) == Calling::unknown) return false;
  bool stores = false;
  each_that_runs(code, [&](const PathStep& step) {
    stores = stores || (accesses_global_memory(code.kernel, step.operation()) &&
                        step.operation().memory->kind != AccessKind::load);
  });
  if (stores) return false;
  const DebugCalls calls = find_debug_calls(code);
  return !calls.asserts.empty() || !calls.prints.empty();
}

void advise_on_debug_code(const Subject& s, KernelCode& code, Pieces& pieces) {
  if (!s.has_compiler() || !s.now.launchable()) return;
  const DebugCalls calls = find_debug_calls(code);
  if (calls.asserts.empty() && calls.prints.empty()) return;
  const auto [own_vgprs, has_own_stack] = needs_of_the_rest(code);
  const int vgprs = std::min(own_vgprs, s.usage.total_vgprs);
  const std::optional<double> waves = s.waves_with(s.with_vgprs(vgprs));
  const bool costs_waves = waves && s.is_worth(*waves);
  const bool costs_scratch = s.kernel.scratch_bytes > 0 && calls.have_stack && !has_own_stack;
  if (!costs_waves && !costs_scratch) return;

  const bool prints = !calls.prints.empty();
  Advice advice =
      advice_at(s, code, AdviceCode::debug_code, (prints ? calls.prints : calls.asserts).front());
  advice.urgency = Urgency::level;
  std::vector<std::string> costs;
  std::vector<std::string> gains;
  if (costs_waves) {
    costs.emplace_back("waves");
    advice.evidence.push_back(concat("The kernel is allocated ", s.usage.total_vgprs,
                                     " VGPRs, but the rest of its code needs only about ", vgprs,
                                     "."));
    advice.gives = {.waves_per_simd = waves, .total_vgprs = vgprs};
    gains.push_back(advising::against_now(s, waves));
    // Those rules have seen the same registers, without knowing what they are for.
    std::erase_if(pieces, [&](const Advice& each) {
      return (each.code == AdviceCode::callee || each.code == AdviceCode::next_level) &&
             each.gives.waves_per_simd <= waves;
    });
  }
  if (costs_scratch) {
    costs.emplace_back("scratch memory");
    advice.evidence.push_back(
        concat("Each thread is given ", *s.kernel.scratch_bytes,
               " bytes of scratch memory, which the rest of the code does not use."));
    advice.gives.scratch_bytes = 0;
    gains.emplace_back("no scratch memory");
  }
  advice.finding =
      concat(prints ? "A printf" : "An assert", " costs the kernel ", joined(costs, " and "));
  advice.outcome = joined(gains, ", and ");
  Sites all = calls.prints;
  llvm::append_range(all, calls.asserts);
  name_other_lines(code, all, advice);
  give(s, pieces, advice,
       {.source = cure_of_debug_code(s, calls, advice),
        .triton = "Remove tl.device_print, and leave debug=True and TRITON_DEBUG off, which turn "
                  "tl.device_assert on."});
}

}  // namespace gfxocc::machine
