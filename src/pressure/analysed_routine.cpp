// A call instruction names neither arguments nor results. Here it is given both from the callee's
// own code: it reads what is live at the callee's entry, and writes what the callee writes. While
// it runs, the callee's fullest set is occupied on top of what lives across the call.
#include "pressure/analysed_routine.hpp"

namespace gfxocc::pressure {
namespace {

// Bounds the stack; a deeper callee counts as unknown.
constexpr int deepest_call = 64;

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

template <class Spans>
void append_spans(Spans& spans, const RegisterSet& set) {
  for (int at = 0; at < register_count; ++at)
    if (set.has(at)) spans.push_back(span_of(at, 1, set.halves_of(at)));
}

void add_known_call(Operation& call, const AnalysedRoutine& callee) {
  const RegisterSet read = callee.liveness->live_at(0);
  RegisterSet arguments = read & (vector_arguments | scalar_arguments);
  const RegisterSet preserved = read - arguments;
  arguments.remove(call.result());  // The return address.
  append_spans(call.reads, arguments);
  append_spans(call.writes, callee.written - preserved);
}

/// Arguments are set just before a call, so those are the ones that an unknown callee reads.
void add_unknown_call(Operation& call, const RegisterSet& written_just_before) {
  append_spans(call.reads, written_just_before & (vector_arguments | scalar_arguments));
  append_spans(call.writes, vector_arguments);
  call.keeps_old_value = true;
}

bool indexes_result(const Operation& indexing_on) {
  constexpr int result_bit = 8;
  return (indexing_on.sources[1].number & result_bit) != 0;
}

std::optional<Doubt> doubt_of(Role role) {
  if (role == Role::undecoded) return Doubt::undecoded;
  if (role == Role::selects_vgpr_bank) return Doubt::vgpr_banks;
  if (role == Role::indexed || role == Role::indexing_on) return Doubt::indexed;
  return std::nullopt;
}

}  // namespace

RegisterSet AnalysedRoutine::results_at(std::size_t instruction) const {
  RegisterSet results;
  for (const Span& span : routine.instructions[instruction].operation->writes) results.add(span);
  liveness->walk(graph.block_of(instruction), [&](const Moment& moment) {
    if (moment.instruction == instruction) results = results & moment.fuller_after();
  });
  return results;
}

RoutineAnalyser::RoutineAnalyser(const Image& image, const Unit& unit)
    : image_(image), unit_(unit), decoder_(*unit.target, unit.wave_size) {}

std::unique_ptr<AnalysedRoutine> RoutineAnalyser::analyse_kernel(const Function& kernel) {
  return analyse(kernel, set_at_launch(kernel.launch_settings, decoder_.packs_work_item_ids()), 0);
}

std::unique_ptr<AnalysedRoutine> RoutineAnalyser::analyse(const Function& function,
                                                          const RegisterSet& at_entry,
                                                          int call_depth) {
  auto analysed = std::make_unique<AnalysedRoutine>();
  analysed->routine = decode_routine(function, image_, decoder_);
  analysed->graph = build_flow_graph(analysed->routine);
  for (const Block& block : analysed->graph.blocks)
    if (block.is_reachable) adjust_operations(*analysed, block, call_depth);
  analysed->liveness.emplace(analysed->routine, analysed->graph, at_entry);
  count(*analysed);
  return analysed;
}

const AnalysedRoutine* RoutineAnalyser::callee_at(std::optional<Address> address, int call_depth) {
  const Function* function = address ? image_.function_at(*address) : nullptr;
  if (function == nullptr || function->code.size() < 4) return nullptr;
  if (call_depth > deepest_call && !callees_.contains(*address)) return nullptr;
  const auto [entry, is_new] = callees_.try_emplace(*address);
  if (is_new) entry->second = analyse(*function, all_registers, call_depth);
  return entry->second.get();
}

void RoutineAnalyser::adjust_operations(AnalysedRoutine& analysed, const Block& block,
                                        int call_depth) {
  RegisterSet written_since_call;
  bool is_indexing = false;
  for (std::size_t at = block.first; at < block.end; ++at) {
    Instruction& instruction = analysed.routine.instructions[at];
    const Operation& operation = *instruction.operation;
    const auto adjusted = [&]() -> Operation& {
      instruction.operation = &analysed.adjusted.emplace_back(operation);
      return analysed.adjusted.back();
    };
    for (const Span& span : operation.reads) analysed.named.add(span);
    for (const Span& span : operation.writes) analysed.named.add(span);
    for (const Span& span : operation.writes) written_since_call.add(span);
    if (const auto doubt = doubt_of(operation.role)) analysed.doubts.insert(*doubt);

    // While indexing is on, a move may write any register behind the one that it names.
    if (operation.role == Role::indexing_on || operation.role == Role::indexing_off)
      is_indexing = operation.role == Role::indexing_on && indexes_result(operation);
    else if (is_indexing && operation.result().is_vector())
      adjusted().keeps_old_value = true;

    const bool leaves = operation.flow == Flow::jump_to_register && block.successors.empty();
    if (operation.flow != Flow::call && !leaves) continue;
    if (const AnalysedRoutine* callee = callee_at(instruction.target, call_depth + 1)) {
      add_known_call(adjusted(), *callee);
      analysed.callees[at] = callee;
      analysed.doubts.insert(Doubt::call);
      analysed.doubts.insert(callee->doubts.begin(), callee->doubts.end());
    } else if (!leaves) {
      add_unknown_call(adjusted(), written_since_call);
      analysed.doubts.insert(Doubt::unknown_call);
    } else if (call_depth == 0 || instruction.target) {
      analysed.doubts.insert(Doubt::unknown_jump);
    }
    written_since_call = {};
  }
}

void RoutineAnalyser::count(AnalysedRoutine& analysed) const {
  analysed.live.resize(analysed.routine.instructions.size());
  RegisterSet vector_peak;
  RegisterSet scalar_peak;
  Registers most{.total_vgprs = -1, .sgprs = -1};
  // Backwards, so that the first of equal peaks is kept.
  for (BlockIndex index = analysed.graph.blocks.size(); index-- > 0;) {
    if (!analysed.graph.blocks[index].is_reachable) continue;
    analysed.liveness->walk(index, [&](const Moment& moment) {
      const Operation& operation = *analysed.routine.instructions[moment.instruction].operation;
      for (const Span& span : operation.writes) analysed.written.add(span);
      const auto call = analysed.callees.find(moment.instruction);
      const bool is_call = call != analysed.callees.end();
      const auto occupied = [&] {
        return is_call ? moment.occupied() | call->second->fullest : moment.occupied();
      };
      Registers& live = analysed.live[moment.instruction];
      live = is_call ? occupied().count() : moment.count();
      live.total_vgprs = unit_.total_vgprs(live.vgprs, live.agprs);
      if (live.total_vgprs >= most.total_vgprs) {
        most.total_vgprs = live.total_vgprs;
        vector_peak = occupied();
        analysed.peak_at = moment.instruction;
      }
      if (live.sgprs > most.sgprs) {
        most.sgprs = live.sgprs;
        scalar_peak = occupied();
      }
    });
  }
  analysed.fullest = (vector_peak - all_sgprs) | (scalar_peak & all_sgprs);
}

}  // namespace gfxocc::pressure
