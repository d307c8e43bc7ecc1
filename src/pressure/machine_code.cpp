#include "pressure/machine_code.hpp"

#include <llvm/ADT/STLExtras.h>

#include "gfxocc/analysis.hpp"
#include "gfxocc/names.hpp"
#include "pressure/spills.hpp"
#include "support/demangle.hpp"

namespace gfxocc::pressure {
namespace {

// A value is followed back through at most this many of the compiler's own copies.
constexpr int longest_chain_of_copies = 4;

Note note_of(Doubt doubt) {
  switch (doubt) {
    case Doubt::call:
      return {"pressure_call",
              "Live counts are approximate around calls: machine code names no arguments or "
              "results, so they are inferred from the callee."};
    case Doubt::unknown_call:
      return {"pressure_unknown_call",
              "Live counts leave out a callee that is indirect, recursive or defined elsewhere, so "
              "the peak may be higher."};
    case Doubt::unknown_jump:
      return {
          "pressure_unknown_jump",
          "Live counts are approximate: a jump goes to an address that is known only at run time."};
    case Doubt::indexed:
      return {"pressure_indexed",
              "Live counts may be too low: some registers are indexed at run time, and the code "
              "names only the first of them."};
    case Doubt::undecoded:
      return {"pressure_undecoded",
              "Live counts are approximate: LLVM 22 cannot decode some of the instructions, which "
              "are left out."};
    case Doubt::vgpr_banks:
      break;
  }
  return {"pressure_vgpr_banks",
          "Live counts may be too low: s_set_vgpr_msb reaches VGPRs above v255, which are counted "
          "as the ones below."};
}

/// Turns a routine's instructions into samples, leaving out those that cannot be reached.
class Sampler {
 public:
  Sampler(const Routine& routine, const FlowGraph& graph, const Image& image, DebugInfo& debug_info)
      : routine_(routine), debug_info_(debug_info) {
    profile.samples.reserve(routine.instructions.size());
    for (BlockIndex index = 0; index < graph.blocks.size(); ++index) {
      const Block& block = graph.blocks[index];
      for (std::size_t at = block.first; block.is_reachable && at < block.end; ++at) {
        const Address address = routine.instructions[at].address;
        instructions.push_back(at);
        profile.samples.push_back({.address = image.printed(address),
                                   .position = debug_info.position_of(address),
                                   .block = index,
                                   .loop_depth = block.loop_depth});
      }
    }
    lenders_ = profile.lend_lines();
  }

  [[nodiscard]] std::optional<std::size_t> sample_of(std::size_t instruction) const {
    const auto found = std::ranges::lower_bound(instructions, instruction);
    if (found == instructions.end() || *found != instruction) return std::nullopt;
    return found - instructions.begin();
  }

  [[nodiscard]] std::vector<Scope> scopes_of(std::size_t instruction) const {
    const std::size_t lender = instructions[lenders_[*sample_of(instruction)]];
    return debug_info_.scopes_of(routine_.instructions[lender].address, *routine_.function);
  }

  [[nodiscard]] bool borrows_its_line(std::size_t instruction) const {
    const std::size_t sample = *sample_of(instruction);
    return lenders_[sample] != sample;
  }

  void add(const Spills& spills) {
    profile.private_accesses = spills.private_accesses;
    for (const SpillInstruction& spill : spills.instructions)
      if (const auto sample = sample_of(spill.instruction))
        profile.spills.push_back({*sample, spill.kind, spill.is_store});
  }

  Profile profile;
  std::vector<std::size_t> instructions;  ///< By sample.

 private:
  const Routine& routine_;
  DebugInfo& debug_info_;
  std::vector<std::size_t> lenders_;
};

/// The register that a plain copy puts into `written`.
std::optional<int> source_of_copy(const Operation& operation, int written) {
  const bool is_copy = operation.role == Role::vector_move || operation.role == Role::read_agpr ||
                       operation.role == Role::write_agpr;
  const Span source = operation.sources[0].registers;
  if (!is_copy || !source.is_vector() || source.count != operation.result().count)
    return std::nullopt;
  return source.first + written - operation.result().first;
}

/// A copy without a line of its own is the compiler's, and says nothing of where a value is from.
std::size_t behind_copies(const AnalysedRoutine& analysed, const Sampler& sampler,
                          std::size_t writer, int held) {
  for (int copies = 0; copies < longest_chain_of_copies && sampler.borrows_its_line(writer);
       ++copies) {
    const auto source = source_of_copy(*analysed.routine.instructions[writer].operation, held);
    if (!source) break;
    const auto earlier =
        find_writers(analysed.routine, analysed.graph, analysed.graph.block_of(writer), writer,
                     RegisterSet::range(*source, *source + 1))[*source];
    if (!earlier) break;
    writer = *earlier;
    held = *source;
  }
  return writer;
}

/// Adds who wrote each of `held` before the routine's peak. Returns those that nothing wrote.
RegisterSet add_holdings(const AnalysedRoutine& analysed, const Sampler& sampler,
                         const RegisterSet& held, std::vector<Holding>& holdings) {
  const std::size_t peak = analysed.peak_at;
  auto writers =
      find_writers(analysed.routine, analysed.graph, analysed.graph.block_of(peak), peak, held);
  const RegisterSet results = analysed.results_at(peak);
  RegisterSet unwritten;
  for (int each = 0; each < first_sgpr; ++each) {
    if (!held.has(each)) continue;
    if (results.has(each)) writers[each] = peak;
    if (!writers[each]) {
      unwritten.add(span_of(each));
      continue;
    }
    const std::size_t writer = behind_copies(analysed, sampler, *writers[each], each);
    const Sample& sample = sampler.profile.samples[*sampler.sample_of(writer)];
    const Block& block = analysed.graph.blocks[sample.block];
    holdings.push_back(
        {sample.position, sample.address, analysed.routine.instructions[block.first].address, 1});
  }
  return unwritten;
}

/// Follows the peak into the callees, as long as it is at a call.
void explain_peak(const AnalysedRoutine& kernel, Sampler& sampler, const Image& image,
                  DebugInfo& debug_info) {
  Profile& profile = sampler.profile;
  profile.scopes = sampler.scopes_of(kernel.peak_at);
  std::vector<const AnalysedRoutine*> callees;
  for (const auto* inner = kernel.callee_at_peak(); inner; inner = inner->callee_at_peak())
    callees.push_back(inner);

  // What a callee holds and did not write is its caller's to explain.
  RegisterSet explained;
  for (const AnalysedRoutine* callee : llvm::reverse(callees)) {
    const Sampler inner(callee->routine, callee->graph, image, debug_info);
    llvm::append_range(profile.callee_scopes, inner.scopes_of(callee->peak_at));
    const RegisterSet held = callee->fullest - explained;
    explained |= held - add_holdings(*callee, inner, held, profile.holdings);
  }
  const Registers rest =
      add_holdings(kernel, sampler, kernel.fullest - explained, profile.holdings).count();
  if (rest.vgprs + rest.agprs > 0)
    profile.holdings.push_back({.registers = rest.vgprs + rest.agprs});
}

AllocationCause allocation_cause(const AnalysedRoutine& analysed, const Unit& unit, int allocated) {
  const auto needed_for = [&](const RegisterSet& named) {
    const Registers extent = named.extent();
    return unit.total_vgprs(extent.vgprs, extent.agprs);
  };
  RegisterSet all_named = analysed.named;
  const AnalysedRoutine* largest = &analysed;
  std::set<const AnalysedRoutine*> seen;
  for (std::vector waiting{&analysed}; !waiting.empty();) {
    const AnalysedRoutine* each = waiting.back();
    waiting.pop_back();
    all_named |= each->named;
    if (needed_for(each->named) > needed_for(largest->named)) largest = each;
    for (const auto& [at, callee] : each->callees)
      if (seen.insert(callee).second) waiting.push_back(callee);
  }

  using Kind = AllocationCause::Kind;
  const int idle = std::max(allocated - analysed.live[analysed.peak_at].total_vgprs, 0);
  // The descriptor alone gives the count only in whole blocks.
  if (round_up(std::max(needed_for(all_named), 1), unit.vgprs.encoding_granule) < allocated)
    return {Kind::unnamed, idle};
  if (largest != &analysed)
    return {Kind::callee, idle, short_name(demangled(largest->routine.function->name))};
  return {idle == 0 ? Kind::pressure : Kind::holes, idle};
}

void add_listing(const AnalysedRoutine& analysed, Sampler& sampler, Decoder& decoder) {
  Profile& profile = sampler.profile;
  for (const std::size_t at : sampler.instructions)
    profile.texts.push_back(
        decoder.text(analysed.routine.code_of(analysed.routine.instructions[at])));
  profile.live_sets.resize(profile.samples.size());
  for (const BlockIndex index : analysed.graph.postorder)
    analysed.liveness->walk(index, [&](const Moment& moment) {
      profile.live_sets[*sampler.sample_of(moment.instruction)] = moment.before.text();
    });
}

}  // namespace

const Function* MachineCode::code_of(const Kernel& kernel) const {
  const Function* function = image_.function_named(kernel.entry_symbol());
  return function != nullptr && function->code.size() >= 4 ? function : nullptr;
}

RoutineAnalyser& MachineCode::analyser_for(const Kernel& kernel) {
  const Unit unit = compiled_unit_of(kernel);
  return analysers_.try_emplace(unit.wave_size, image_, unit).first->second;
}

Profile MachineCode::profile_spills(const Kernel& kernel, const Function& function) {
  const Routine routine = decode_routine(function, image_, analyser_for(kernel).decoder());
  const Spills spills = find_spills(routine, kernel);
  if (spills.instructions.empty()) return {};
  Sampler sampler(routine, build_flow_graph(routine), image_, debug_info_);
  sampler.add(spills);
  return std::move(sampler.profile);
}

Profile MachineCode::profile_pressure(const Kernel& kernel, const Function& function,
                                      PressureDepth depth) {
  RoutineAnalyser& analyser = analyser_for(kernel);
  const auto analysed = analyser.analyse_kernel(function);
  Sampler sampler(analysed->routine, analysed->graph, image_, debug_info_);
  Profile& profile = sampler.profile;
  for (std::size_t sample = 0; sample < profile.samples.size(); ++sample)
    profile.samples[sample].live = analysed->live[sampler.instructions[sample]];

  sampler.add(find_spills(analysed->routine, kernel));
  explain_peak(*analysed, sampler, image_, debug_info_);
  if (kernel.total_vgprs)
    profile.allocation = allocation_cause(*analysed, compiled_unit_of(kernel), *kernel.total_vgprs);
  if (depth == PressureDepth::instructions) add_listing(*analysed, sampler, analyser.decoder());
  profile.approximate = !analysed->doubts.empty();
  for (const Doubt doubt : analysed->doubts) profile.notes.push_back(note_of(doubt));
  return std::move(profile);
}

}  // namespace gfxocc::pressure
