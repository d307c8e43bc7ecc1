#include "analysis/memory/memory.hpp"

#include <llvm/ADT/STLExtras.h>

#include <deque>
#include <set>

#include "analysis/memory/cure.hpp"
#include "analysis/memory/dynamic_lds.hpp"
#include "analysis/memory/lanes/trace.hpp"
#include "gfxocc/analysis.hpp"
#include "model/note_code.hpp"
#include "model/words.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

struct Site {
  const DecodedFunction* function;
  std::size_t index;
  int loop_depth;
  AccessTally tally;

  [[nodiscard]] const Instruction& instruction() const { return function->instructions[index]; }
  [[nodiscard]] AddressSpace space() const { return instruction().operation->memory->space; }
};

class Survey {
 public:
  Survey(KernelCode& code, MemoryDepth depth) : code_(code), kernel_(code.kernel), depth_(depth) {}

  Memory run() && {
    list_sites();
    const WaveLaunch launch = launch_of();
    memory_.shape = launch.shape;
    memory_.has_loops = !code_.function().graph.loop_tree.loops.empty();
    if (!sites_.empty()) trace(launch);
    std::ranges::sort(order_, {}, [](const Site* site) { return site->instruction().address; });
    report();
    return std::move(memory_);
  }

 private:
  [[nodiscard]] bool wants_details() const { return depth_ >= MemoryDepth::accesses; }

  void add_site(const DecodedFunction& function, std::size_t index, int loop_depth) {
    using enum AddressSpace;
    const Operation& operation = *function.instructions[index].operation;
    const AddressSpace space = operation.memory->space;
    if (space == lds ? !is_traced(operation)
                     : space == gds || may_reach_lds(*operation.memory, kernel_))
      ++memory_.coverage.not_analysed;
    if (!is_traced(operation) || (space != lds && !wants_details())) return;
    const Target& chip = kernel_.chip != nullptr ? *kernel_.chip : *kernel_.compiled_for;
    Site& site = sites_.emplace_back(
        Site{&function, index, loop_depth, {operation, chip, kernel_.mode.wave_size}});
    by_instruction_[&function.instructions[index]] = &site;
    order_.push_back(&site);
  }

  /// A function that is called from several places has the loop depth of the first that is met.
  void list_sites() {
    std::vector<std::pair<const DecodedFunction*, int>> functions{{&code_.function(), 0}};
    std::set<const DecodedFunction*> seen;
    for (std::size_t next = 0; next < functions.size(); ++next) {
      const auto [function, outer_depth] = functions[next];
      for (const BlockIndex index : function->graph.postorder) {
        const Block& block = function->graph.blocks[index];
        for (std::size_t at = block.first; at < block.end; ++at) {
          const Instruction& instruction = function->instructions[at];
          if (instruction.operation->memory)
            add_site(*function, at, outer_depth + block.loop_depth);
          const DecodedFunction* callee = code_.program().callee_of(instruction);
          if (callee != nullptr && seen.insert(callee).second)
            functions.emplace_back(callee, outer_depth + block.loop_depth);
          if (callee == nullptr && instruction.operation->flow == Flow::call)
            ++memory_.unknown_calls;
        }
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
      memory_.shape_from = kernel_.shape_from;
    } else if (fits(launch.entry.required_shape)) {
      launch.shape = *launch.entry.required_shape;
      memory_.shape_from = SizeSource::required;
    } else {
      launch.shape = {std::clamp(kernel_.workgroup_size, 1, max_workgroup_size)};
      launch.shape_is_assumed = true;
    }
    return launch;
  }

  [[nodiscard]] bool is_open(const Instruction& instruction) const {
    const Site* site =
        instruction.operation->memory ? by_instruction_.lookup(&instruction) : nullptr;
    return site != nullptr && !site->tally.is_settled();
  }

  /// Brings the slice up to date. False if no site is open. Where the shape is only assumed, any
  /// address or comparison may show that it is needed.
  bool narrow_slice(const WaveLaunch& launch) {
    const auto open = llvm::count_if(sites_, [](auto& each) { return !each.tally.is_settled(); });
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
          if (Site* site = by_instruction_.lookup(&execution.instruction))
            work += site->tally.add(execution);
          if (work > budget::wave_accesses) throw Abandoned{Uncertainty::budget};
        };
        tracer.trace(wave, slice_, observe, std::bind_front(&Survey::is_open, this));
      }
    } catch (const Abandoned& abandoned) {
      is_abandoned_ = true;
      for (Site& site : sites_) site.tally.lose(abandoned.why);
      if (abandoned.why == Uncertainty::shape) memory_.shape.reset();
    }
  }

  void describe(const Site& site, MemoryInstruction& access) {
    const Instruction& instruction = site.instruction();
    access.address = code_.context.object.printed(instruction.address);
    access.loop_depth = site.loop_depth;
    if (depth_ < MemoryDepth::costs) return;
    access.text = code_.program().decoder().text(site.function->code_of(instruction),
                                                 instruction.operation->banks);
    const bool is_own = site.function == &code_.function();
    if (!is_own && !callee_lines_.contains(site.function))
      callee_lines_.emplace(site.function, code_.context.lines_of(*site.function));
    const LineMap& lines = is_own ? code_.lines() : callee_lines_.at(site.function);
    if (const auto point = lines.point_of(site.index))
      access.location = code_.context.files.location_of(lines.points()[*point].position);
  }

  /// Before gfx940 scratch memory is a buffer, which only the value of its descriptor gives away.
  [[nodiscard]] bool is_scratch(const Site& site) const {
    return site.tally.is_scratch ||
           (site.space() == AddressSpace::buffer && !site.tally.is_reached &&
            kernel_.scratch_bytes > 0 && !kernel_.compiled_for->has(traits::always_flat_scratch) &&
            kernel_.compiled_for->generation < 11);
  }

  void report() {
    std::vector<const AccessTally*> tallies;
    for (const Site* site : order_) {
      if (site->space() == AddressSpace::lds) {
        LdsAccess& access = memory_.lds.emplace_back();
        describe(*site, access);
        site->tally.fill(access, depth_ == MemoryDepth::lanes);
        tallies.push_back(&site->tally);
        if (access.cost)
          code_.lds_cycles[&site->instruction()] = {*access.min_cycles, access.cost->cycles};
        const std::array counts{&memory_.coverage.exact, &memory_.coverage.up_to,
                                &memory_.coverage.unknown};
        ++*counts.at(static_cast<std::size_t>(access.certainty));
        if (!is_abandoned_ && site->tally.extent > memory_.lds_extent.value_or(0))
          memory_.lds_extent = site->tally.extent;
      } else if (!is_scratch(*site)) {
        describe(*site, memory_.global.emplace_back());
        site->tally.fill(memory_.global.back());
      }
    }
    if (!wants_details()) return;
    std::vector<TalliedAccess> accesses;
    for (const auto& [access, tally] : llvm::zip(memory_.lds, tallies))
      accesses.push_back({access, *tally});
    memory_.cures = find_cures(accesses, kernel_);
  }

  KernelCode& code_;
  const Kernel& kernel_;
  MemoryDepth depth_;
  Memory memory_;
  std::deque<Site> sites_;
  std::vector<Site*> order_;
  llvm::DenseMap<const Instruction*, Site*> by_instruction_;
  std::map<const DecodedFunction*, LineMap> callee_lines_;
  std::optional<Slice> slice_;
  std::ptrdiff_t sliced_for_ = 0;  ///< How many sites were open.
  bool is_abandoned_ = false;
};

}  // namespace

Memory measure_memory(KernelCode& code, MemoryDepth depth) { return Survey(code, depth).run(); }

bool has_lds_in_loops(const DecodedFunction& function) {
  const auto is_in_lds = [](const Instruction& each) {
    return each.operation->memory && each.operation->memory->space == AddressSpace::lds;
  };
  return llvm::any_of(function.graph.blocks, [&](const Block& block) {
    return block.loop_depth > 0 && llvm::any_of(function.instructions_of(block), is_in_lds);
  });
}

void note_lds_floor(const Memory& memory, Kernel& kernel) {
  if (!kernel.lacks_dynamic_lds() || !kernel.occupancy || memory.lds_extent <= kernel.lds_bytes)
    return;
  Usage usage = usage_of(kernel);
  usage.lds_bytes = *memory.lds_extent;
  const Occupancy most = occupancy(unit_of(kernel), usage);
  add_note(kernel, NoteCode::lds_floor,
           formatted("Workgroups of {} surely touch {} bytes of LDS, so {}.", kernel.workgroup_size,
                     usage.lds_bytes,
                     most.launchable() ? formatted("the kernel gets at most {} per SIMD",
                                                   count_waves(most.waves_per_simd))
                                       : "the kernel cannot launch"));
}

}  // namespace gfxocc::machine
