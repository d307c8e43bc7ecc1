#include "analysis/kernel_code.hpp"

#include "analysis/cycles/profile.hpp"
#include "gfxocc/names.hpp"
#include "support/demangle.hpp"

namespace gfxocc::machine {
namespace {

CallTree walk_callees(KernelCode& code) { return call_tree_of(code.program(), code.function()); }

std::vector<FunctionWeights> weigh_code(KernelCode& code) {
  std::vector<FunctionWeights> weights = weigh_blocks(code.calls());
  if (code.kernel.measured) weigh_by_profile(code, weights);
  return weights;
}

IssueCosts* find_issue_costs(KernelCode& code) {
  const CycleRules* rules = cycle_rules(code.chip());
  if (rules == nullptr) return nullptr;
  const int wave_size = code.kernel.mode.wave_size;
  return &code.context.issue_costs
              .try_emplace({&code.chip(), wave_size}, *rules, *code.kernel.compiled_for, wave_size)
              .first->second;
}

LineMap map_lines(KernelCode& code, FunctionIndex index) {
  return {code.function(index), code.context.object, code.context.debug_info};
}

}  // namespace

Program& KernelCode::program() {
  const int wave_size = kernel.mode.wave_size;
  return context.programs.try_emplace(wave_size, context.object, *kernel.compiled_for, wave_size)
      .first->second;
}

const CallTree& KernelCode::calls() { return ask<walk_callees>(); }

const DecodedFunction& KernelCode::function(FunctionIndex index) {
  if (index != the_kernel) return *calls().functions[index].function;
  if (!function_) function_ = program().decode(symbol);
  return *function_;
}

const FunctionWeights& KernelCode::weights(FunctionIndex index) { return ask<weigh_code>()[index]; }

const LineMap& KernelCode::lines(FunctionIndex index) { return ask<map_lines>(index); }

IssueCosts* KernelCode::issue_costs() { return ask<find_issue_costs>(); }

const ProgramPoint& KernelCode::point_at(std::size_t instruction, FunctionIndex index) {
  const LineMap& map = lines(index);
  return map.points()[*map.point_of(instruction)];
}

Text KernelCode::callee_name(FunctionIndex index) {
  return index == the_kernel ? Text() : Text(short_name(demangled(function(index).symbol->name)));
}

Location KernelCode::definition() const {
  return context.files.location_of(context.debug_info.definition_of(symbol));
}

void KernelCode::note(NoteCode code, std::string text) {
  if (std::ranges::count(notes_, text, &Note::text) == 0)
    notes_.push_back(make_note(code, std::move(text)));
}

}  // namespace gfxocc::machine
