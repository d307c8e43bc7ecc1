// A call instruction names neither arguments nor results. Here it is given both from the callee's
// own code: it reads what is live at the callee's entry, and writes what the callee writes. While
// it runs, the callee's fullest set is occupied on top of what lives across the call.
#include "analysis/pressure/function_liveness.hpp"

#include "gfxocc/analysis.hpp"

namespace gfxocc::machine {
namespace {

// By LLVM's calling convention. A callee reads any other register only to save and restore it.
constexpr RegisterSet vector_arguments = RegisterSet::range(first_vgpr, first_vgpr + 32);
constexpr RegisterSet scalar_arguments = RegisterSet::range(first_sgpr, first_sgpr + 33);

/// From the fields of `COMPUTE_PGM_RSRC2`. Without it, any register may have been set.
RegisterSet set_at_launch(std::optional<std::uint32_t> settings, bool packs_work_item_ids) {
  if (!settings) return all_registers;
  const auto field = [&](int first, int width) { return *settings >> first & ((1U << width) - 1); };
  const int user_sgprs = static_cast<int>(field(1, 6));
  const int system_sgprs = std::popcount(field(7, 4)) + std::popcount(field(0, 1));
  const int vgprs = packs_work_item_ids ? 1 : 1 + static_cast<int>(field(11, 2));
  return RegisterSet::range(first_vgpr, first_vgpr + vgprs) |
         RegisterSet::range(first_sgpr, first_sgpr + user_sgprs + system_sgprs);
}

template <class Ranges>
void append_ranges(Ranges& ranges, const RegisterSet& set) {
  for (int at = 0; at < register_count; ++at)
    if (set.has(at)) ranges.push_back(range_of(at, 1, set.halves_of(at)));
}

void add_known_call(Operation& call, const FunctionLiveness& callee) {
  const RegisterSet read = callee.liveness->live_at(0);
  RegisterSet arguments = read & (vector_arguments | scalar_arguments);
  const RegisterSet preserved = read - arguments;
  arguments.remove(call.result());  // The return address.
  append_ranges(call.reads, arguments);
  append_ranges(call.writes, callee.written - preserved);
}

/// Arguments are set just before a call, so those are the ones that an unknown callee reads.
void add_unknown_call(Operation& call, const RegisterSet& written_just_before) {
  append_ranges(call.reads, written_just_before & (vector_arguments | scalar_arguments));
  append_ranges(call.writes, vector_arguments);
  call.keeps_old_value = true;
}

std::optional<NoteCode> approximation_of(const Operation& operation) {
  const OpcodeClass kind = operation.kind();
  if (kind == OpcodeClass::undecoded) return NoteCode::pressure_undecoded;
  if (operation.has_open_address) return NoteCode::pressure_image_address;
  if (operation.opcode->is_indexed() || kind == OpcodeClass::indexing_on)
    return NoteCode::pressure_indexed;
  return std::nullopt;
}

/// `analysed` already has its known callees.
void adjust_operations(FunctionLiveness& analysed, const Block& block) {
  RegisterSet written_since_call;
  bool is_indexing = false;
  for (std::size_t at = block.first; at < block.end; ++at) {
    const Instruction& instruction = analysed.function.instructions[at];
    const Operation& operation = *instruction.operation;
    const auto adjusted = [&]() -> Operation& {
      analysed.operations[at] = &analysed.adjusted.emplace_back(operation);
      return analysed.adjusted.back();
    };
    for (const RegisterRange& range : operation.reads) analysed.named.add(range);
    for (const RegisterRange& range : operation.writes) written_since_call.add(range);
    if (const auto approximation = approximation_of(operation))
      analysed.approximations.insert(*approximation);

    // While indexing is on, a move may write any register behind the one that it names.
    if (operation.kind() == OpcodeClass::indexing_on ||
        operation.kind() == OpcodeClass::indexing_off)
      is_indexing = operation.indexes_results();
    else if (is_indexing && operation.result().is_vector())
      adjusted().keeps_old_value = true;

    const bool leaves = operation.flow == Flow::jump_to_register && block.successors.empty();
    if (operation.flow != Flow::call && !leaves) continue;
    if (const auto call = analysed.callees.find(at); call != analysed.callees.end()) {
      const FunctionLiveness* callee = call->second;
      add_known_call(adjusted(), *callee);
      analysed.approximations.insert(NoteCode::pressure_call);
      analysed.approximations.insert(callee->approximations.begin(), callee->approximations.end());
    } else if (!leaves) {
      add_unknown_call(adjusted(), written_since_call);
      analysed.approximations.insert(NoteCode::pressure_unknown_call);
    } else if (analysed.index == the_kernel || instruction.target) {
      analysed.approximations.insert(NoteCode::pressure_unknown_jump);
    }
    analysed.named |= std::exchange(written_since_call, {});
  }
  analysed.named |= written_since_call;
}

void count_live(FunctionLiveness& analysed, const Unit& unit) {
  analysed.written = analysed.liveness->all_written();
  analysed.live.resize(analysed.function.instructions.size());
  Registers most{.total_vgprs = -1, .sgprs = -1};
  std::size_t scalar_peak_at = 0;
  const auto occupied = [&](const LiveSets& sets) {
    const auto call = analysed.callees.find(sets.instruction);
    return call != analysed.callees.end() ? sets.occupied() | call->second->fullest
                                          : sets.occupied();
  };
  // Backwards, so that the first of equal peaks is kept.
  for (BlockIndex index = analysed.function.graph.blocks.size(); index-- > 0;) {
    if (!analysed.function.graph.blocks[index].is_reachable) continue;
    analysed.liveness->walk(index, [&](const LiveSets& sets) {
      Registers& live = analysed.live[sets.instruction];
      live = analysed.callees.contains(sets.instruction) ? occupied(sets).count() : sets.count();
      live.total_vgprs = unit.total_vgprs(live.vgprs, live.agprs);
      if (live.total_vgprs >= most.total_vgprs) {
        most.total_vgprs = live.total_vgprs;
        analysed.peak_at = sets.instruction;
      }
      if (live.sgprs > most.sgprs) {
        most.sgprs = live.sgprs;
        scalar_peak_at = sets.instruction;
      }
    });
  }
  const auto occupied_at = [&](std::size_t instruction) {
    RegisterSet found;
    analysed.liveness->walk(analysed.function.graph.block_of(instruction),
                            [&](const LiveSets& sets) {
                              if (sets.instruction == instruction) found = occupied(sets);
                            });
    return found;
  };
  analysed.fullest =
      (occupied_at(analysed.peak_at) - all_sgprs) | (occupied_at(scalar_peak_at) & all_sgprs);
}

/// By function. Callees come first, since a call reads and writes what its callee does.
std::vector<std::unique_ptr<FunctionLiveness>> solve_liveness(KernelCode& code) {
  const std::vector<ReachedFunction>& functions = code.calls().functions;
  std::vector<std::unique_ptr<FunctionLiveness>> all(functions.size());
  const RegisterSet at_launch =
      set_at_launch(code.symbol.launch_settings, code.program().decoder().packs_work_item_ids());
  for (FunctionIndex index = functions.size(); index-- > 0;) {
    const DecodedFunction& function = *functions[index].function;
    all[index] = std::make_unique<FunctionLiveness>(FunctionLiveness{function, index});
    FunctionLiveness& analysed = *all[index];
    analysed.operations.reserve(function.instructions.size());
    for (const Instruction& each : function.instructions)
      analysed.operations.push_back(each.operation);
    for (const Call& call : functions[index].calls)
      analysed.callees[call.instruction] = all[call.callee].get();
    if (function.has_unknown_banks) analysed.approximations.insert(NoteCode::pressure_vgpr_banks);
    for (const Block& block : function.graph.blocks)
      if (block.is_reachable) adjust_operations(analysed, block);
    analysed.liveness.emplace(analysed.operations, function,
                              index == the_kernel ? at_launch : all_registers);
    if (analysed.liveness->is_over_budget())
      code.note(
          NoteCode::budget_reached,
          "Live counts may be too high: if-else arms are nested too deeply to follow them all.");
    count_live(analysed, compiled_unit_of(code.kernel));
  }
  return all;
}

}  // namespace

RegisterSet FunctionLiveness::results_at(std::size_t instruction) const {
  RegisterSet results;
  for (const RegisterRange& range : operations[instruction]->writes) results.add(range);
  liveness->walk(function.graph.block_of(instruction), [&](const LiveSets& sets) {
    if (sets.instruction == instruction) results = results & sets.fuller_after();
  });
  return results;
}

const FunctionLiveness& liveness_of(KernelCode& code, FunctionIndex index) {
  return *code.ask<solve_liveness>()[index];
}

}  // namespace gfxocc::machine
