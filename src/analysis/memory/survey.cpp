#include "analysis/memory/survey.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/lanes/trace.hpp"

namespace gfxocc::machine {
namespace {

class Surveyor {
 public:
  explicit Surveyor(KernelCode& code) : code_(code), kernel_(code.kernel) {}

  Survey run(bool has_global) && {
    for (FunctionIndex index = 0; index < code_.calls().functions.size(); ++index)
      list_sites(index, has_global);
    std::ranges::sort(survey_.sites, {},
                      [](const auto& site) { return site->instruction.address; });
    const WaveLaunch launch = launch_of();
    survey_.shape = launch.shape;
    if (!survey_.sites.empty()) trace(launch);
    return std::move(survey_);
  }

 private:
  void list_sites(FunctionIndex index, bool has_global) {
    const DecodedFunction& function = code_.function(index);
    const Target& chip = kernel_.chip != nullptr ? *kernel_.chip : *kernel_.compiled_for;
    for (const Block& block : function.graph.blocks) {
      for (std::size_t at = block.first; block.is_reachable && at < block.end; ++at) {
        const Instruction& instruction = function.instructions[at];
        const Operation& operation = *instruction.operation;
        if (!is_traced(operation) || (operation.memory->space != AddressSpace::lds && !has_global))
          continue;
        survey_.sites.push_back(std::make_unique<AccessSite>(
            AccessSite{index, at, instruction, {operation, chip, kernel_.mode.wave_size}}));
        survey_.by_instruction[&instruction] = survey_.sites.back().get();
      }
    }
  }

  WaveLaunch launch_of() {
    WaveLaunch launch{*kernel_.compiled_for, kernel_.mode.wave_size};
    std::optional<EntryTable>& entries = code_.context.entries;
    if (!entries) entries = read_entries(code_.context.object.elf());
    if (const auto found = entries->find(code_.symbol.name); found != entries->end())
      launch.entry = found->second;
    if (const auto settings = code_.symbol.launch_settings)
      launch.id_axes = std::min(static_cast<int>(*settings >> 11 & 3) + 1, 3);
    launch.packs_ids = code_.program().decoder().packs_work_item_ids();
    launch.size_is_known = kernel_.workgroup_size_from < SizeSource::bound;

    const auto fits = [&](const std::optional<Shape>& shape) {
      return shape && shape->size() == kernel_.workgroup_size &&
             shape->size() <= max_workgroup_size;
    };
    if (fits(kernel_.shape)) {
      launch.shape = *kernel_.shape;
      survey_.shape_from = kernel_.shape_from;
    } else if (fits(launch.entry.required_shape)) {
      launch.shape = *launch.entry.required_shape;
      survey_.shape_from = SizeSource::required;
    } else {
      launch.shape = {std::clamp(kernel_.workgroup_size, 1, max_workgroup_size)};
      launch.shape_is_assumed = true;
    }
    return launch;
  }

  [[nodiscard]] bool is_open(const Instruction& instruction) const {
    const AccessSite* site =
        instruction.operation->memory ? survey_.by_instruction.lookup(&instruction) : nullptr;
    return site != nullptr && !site->tally.is_settled();
  }

  /// Brings the slice up to date. False if no site is open. Where the shape is only assumed, any
  /// address or comparison may show that it is needed.
  bool narrow_slice(const WaveLaunch& launch) {
    const auto open =
        llvm::count_if(survey_.sites, [](auto& each) { return !each->tally.is_settled(); });
    if (open == 0 || std::exchange(sliced_for_, open) == open) return open != 0;
    const bool tests_shape = launch.shape_is_assumed && launch.id_axes > 1;
    slice_ = Slice::of(code_.function(), [&](const Instruction& instruction) {
      const Operation& operation = *instruction.operation;
      return is_open(instruction) ||
             (tests_shape &&
              (is_traced(operation) || (operation.unit() == ExecutionUnit::valu &&
                                        operation.meaning().action == Action::compare)));
    });
    return true;
  }

  void trace(const WaveLaunch& launch) {
    WaveTracer tracer(code_.program(), code_.function(), launch);
    try {
      for (int wave = 0; wave < launch.waves() && narrow_slice(launch); ++wave) {
        int work = 0;
        const auto observe = [&](const Execution& execution) {
          if (AccessSite* site = survey_.by_instruction.lookup(&execution.instruction))
            work += site->tally.add(execution);
          if (work > budget::wave_accesses) throw Abandoned{Uncertainty::budget};
        };
        tracer.trace(wave, slice_, observe, std::bind_front(&Surveyor::is_open, this));
      }
    } catch (const Abandoned& abandoned) {
      for (const auto& site : survey_.sites) site->tally.lose(abandoned.why);
      if (abandoned.why == Uncertainty::shape) survey_.shape.reset();
      if (abandoned.why == Uncertainty::budget)
        code_.note(NoteCode::budget_reached,
                   "Following one wave takes more work than the budget allows, so the kernel's "
                   "addresses are unknown.");
      return;
    }
    for (const auto& site : survey_.sites)
      if (site->tally.extent > survey_.lds_extent.value_or(0))
        survey_.lds_extent = site->tally.extent;
  }

  KernelCode& code_;
  const Kernel& kernel_;
  Survey survey_;
  std::optional<Slice> slice_;
  std::ptrdiff_t sliced_for_ = 0;  ///< How many sites were open.
};

}  // namespace

Survey survey_lds(KernelCode& code) { return Surveyor(code).run(/*has_global=*/false); }

Survey survey_all(KernelCode& code) { return Surveyor(code).run(/*has_global=*/true); }

}  // namespace gfxocc::machine
