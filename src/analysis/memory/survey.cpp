// Decides which waves to trace, and tallies what the kernel's accesses cost in them. Tracing is
// dear, so each step takes only the accesses that those before it have left open:
//
//  1. The first wave, with its ids as numbers.
//  2. Any wave, with its number as a symbol. For `data[blockIdx.x * 256 + threadIdx.x]` this gives
//     lanes 4 bytes apart, plus a multiple of 256. No wave can then cost more than the first.
//  3. The last wave, for code that the first does not reach, such as `if (threadIdx.x == 255)`.
//  4. The other waves, one by one, until one costs as much as any can.
//  5. A typical launch, for global addresses that have no formula, such as `data[i % n]`.
#include "analysis/memory/survey.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

#include <set>

#include "analysis/memory/arguments.hpp"
#include "analysis/memory/lanes/trace.hpp"
#include "analysis/memory/memory.hpp"
#include "analysis/memory/shapes.hpp"

namespace gfxocc::machine {
namespace {

/// Made-up numbers under which the usual bounds checks pass. The arguments are multiples of a wave,
/// and small enough for their products not to overflow.
struct TypicalLaunch {
  int group_id = 0;
  std::int32_t argument = 0;
  bool flag = false;
};
/// The second is for code that the first workgroup, at the border of its grid, does not run.
constexpr std::array<TypicalLaunch, 2> typical_launches{{{0, 192, true}, {1, 1088, false}}};

/// What a survey is for. The less that is, the sooner an access is settled.
struct Purpose {
  bool has_global = false;
  bool wants_extent = false;
  /// Only the cycles of the accesses in loops are read: no cure, and no relative address.
  bool is_for_loops = false;
};

std::optional<Slice> slice_for_nothing(KernelCode& code) {
  return Slice::of_nothing(code.function());
}

/// Where the shape is only assumed, any address or comparison may show that it is needed.
std::optional<Slice> slice_for_shape(KernelCode& code) {
  const std::optional<Slice>& bare = code.ask<slice_for_nothing>();
  if (!bare) return std::nullopt;
  std::vector<std::size_t> instructions;
  for (const Block& block : code.function().graph.blocks)
    for (std::size_t at = block.first; block.is_reachable && at < block.end; ++at)
      if (const Operation& each = *code.function().instructions[at].operation;
          is_traced(each) ||
          (each.unit() == ExecutionUnit::valu && each.meaning().action == Action::compare))
        instructions.push_back(at);
  return bare->with(instructions);
}

/// Follows the waves of a workgroup under one launch.
class Follower {
 public:
  Follower(KernelCode& code, const Survey& survey, const WaveLaunch& launch)
      : code_(code), survey_(survey), launch_(launch), masks_(launch.wave_size) {}

  /// Throws Abandoned if the shape is only assumed, and turns out to matter. Sites that are unknown
  /// in `earlier`, the tallies under another shape, are left out.
  Findings follow(Purpose purpose, std::span<const AccessTally> earlier = {}) && {
    Findings found{blank_tallies()};
    std::vector<AccessTally>& tallies = found.tallies;
    try {
      llvm::BitVector open(tallies.size(), true);
      for (const auto& [at, tally] : llvm::enumerate(earlier)) open[at] = !tally.is_unknown();
      // Without a rule for the banks, no address would tell the cycles.
      for (const auto& [at, tally] : llvm::enumerate(tallies))
        if (purpose.is_for_loops && !tally.rule) open.reset(at);
      trace(0, open, tallies);
      if (purpose.is_for_loops) give_up_unknown_loops(open, tallies);
      trace_later_waves(purpose, open, found);
    } catch (const Abandoned& abandoned) {
      if (abandoned.why == Uncertainty::shape) throw;
      for (AccessTally& tally : tallies) tally.lose(abandoned.why);
      if (abandoned.why == Uncertainty::budget)
        code_.note(NoteCode::budget_reached,
                   "Following one wave takes more work than the budget allows, so the kernel's "
                   "addresses are unknown.");
      return found;
    }
    for (const AccessTally& tally : tallies)
      if (purpose.wants_extent && tally.extent > found.lds_extent.value_or(0))
        found.lds_extent = tally.extent;
    llvm::BitVector wanted(tallies.size());
    for (const auto& [at, tally] : llvm::enumerate(tallies)) wanted[at] = tally.may_be_sampled();
    for (const TypicalLaunch& typical : typical_launches) sample(typical, wanted, tallies);
    return found;
  }

  /// Of the last wave, which has the highest ids.
  ByteCount last_extent() && {
    std::vector<AccessTally> tallies = blank_tallies();
    llvm::BitVector open(tallies.size(), true);
    try {
      trace(launch_.waves() - 1, open, tallies);
    } catch (const Abandoned&) {
      return 0;
    }
    return tallies.empty() ? 0
                           : std::ranges::max_element(tallies, {}, &AccessTally::extent)->extent;
  }

  [[nodiscard]] std::vector<AccessTally> blank_tallies() const {
    const Target& chip = code_.chip();
    std::vector<AccessTally> tallies;
    tallies.reserve(survey_.sites.size());
    for (const AccessSite& site : survey_.sites)
      tallies.emplace_back(*site.instruction->operation, site.is_lds, chip, launch_.wave_size);
    return tallies;
  }

 private:
  /// Adds a wave to the open tallies, and closes those that it settles.
  void trace(int wave, llvm::BitVector& open, std::vector<AccessTally>& tallies) {
    if (open.none()) return;
    const auto is_done = [&](std::size_t at) {
      const AccessTally& tally = tallies[at];
      return launch_.group_id ? tally.has_cost() && tally.has_neighbours() : tally.is_settled();
    };
    const auto can_learn_from = [&](const Instruction& instruction) {
      return instruction.operation->memory &&
             llvm::any_of(std::array{false, true}, [&](bool is_lds) {
               const auto at = survey_.place_of(instruction, is_lds);
               return at && open[*at] && !is_done(*at);
             });
    };
    if (open != sliced_for_) slice(open, is_done);
    sliced_for_ = open;
    int work = 0;
    const auto observe = [&](const Execution& execution) {
      if (const auto at = survey_.place_of(execution.instruction, execution.is_in_lds);
          at && open[*at])
        work += tallies[*at].add(execution);
      if (work > budget::wave_accesses) throw Abandoned{Uncertainty::budget};
    };
    trace_wave(code_.program(), code_.function(), launch_, wave, masks_,
               slice_ ? &*slice_ : nullptr, observe, can_learn_from);
    for (const unsigned at : open.set_bits())
      if (is_done(at) || tallies[at].is_settled()) open.reset(at);
  }

  void slice(const llvm::BitVector& open, llvm::function_ref<bool(std::size_t)> is_done) {
    const std::optional<Slice>& bare = launch_.shape_is_assumed && launch_.id_axes > 1
                                           ? code_.ask<slice_for_shape>()
                                           : code_.ask<slice_for_nothing>();
    if (!bare) return;
    llvm::SmallVector<std::size_t, 64> instructions;
    for (const unsigned at : open.set_bits())
      if (!is_done(at)) instructions.push_back(survey_.sites[at].index);
    slice_ = bare->with(instructions);
  }

  /// One unknown access makes the cycles of its loop unknown, whatever the others cost.
  void give_up_unknown_loops(llvm::BitVector& open, std::vector<AccessTally>& tallies) const {
    const auto loop_of = [&](const AccessSite& site) {
      const FlowGraph& graph = code_.function(site.function).graph;
      return std::pair(site.function, graph.loop_tree.innermost[graph.block_of(site.index)]);
    };
    std::set<std::pair<FunctionIndex, std::optional<LoopIndex>>> unknown;
    for (const auto& [site, tally] : llvm::zip(survey_.sites, tallies))
      if (tally.is_unknown()) unknown.insert(loop_of(site));
    for (const unsigned at : open.set_bits()) {
      if (!unknown.contains(loop_of(survey_.sites[at]))) continue;
      tallies[at].lose(Uncertainty::undefined);
      open.reset(at);
    }
  }

  /// Empty if the waves have no common formula, or too few follow for it to pay.
  std::vector<AccessTally> trace_any_wave(llvm::BitVector open) {
    if (open.none() || launch_.waves() <= 2 || !launch_.has_alike_waves()) return {};
    std::vector<AccessTally> tallies = blank_tallies();
    for (AccessTally& tally : tallies) tally.is_of_any_wave = true;
    try {
      trace(any_wave, open, tallies);
    } catch (const Abandoned&) {
      return {};  // It may have taken a path that no real wave takes.
    }
    return tallies;
  }

  void trace_later_waves(Purpose purpose, llvm::BitVector& open, Findings& found) {
    std::vector<AccessTally>& tallies = found.tallies;
    const std::vector<AccessTally> of_any_wave = trace_any_wave(open);
    // The extent, and a cure, take the very addresses of every wave.
    const auto has_conflict = std::mem_fn(&AccessTally::has_conflict);
    const bool needs_all_lds = purpose.wants_extent ||
                               (!purpose.is_for_loops && (llvm::any_of(tallies, has_conflict) ||
                                                          llvm::any_of(of_any_wave, has_conflict)));
    const auto needs_all_waves = [&](unsigned at) {
      return needs_all_lds && survey_.sites[at].is_lds;
    };
    const auto is_covered = [&](unsigned at) {
      return purpose.is_for_loops ? tallies[at].covers_cycles(of_any_wave[at])
                                  : tallies[at].covers(of_any_wave[at]);
    };
    const auto close_covered = [&] {
      for (const unsigned at : open.set_bits())
        if (!of_any_wave.empty() && !needs_all_waves(at) && is_covered(at)) open.reset(at);
    };
    if (!of_any_wave.empty()) {
      llvm::BitVector unreached(open.size());
      for (const unsigned at : open.set_bits()) {
        tallies[at].finish_identity(of_any_wave[at]);
        if (is_covered(at))
          ++found.settled_by_formula;
        else
          unreached[at] = !tallies[at].is_reached && !needs_all_waves(at);
      }
      trace(launch_.waves() - 1, unreached, tallies);
    }
    for (int wave = 1; wave < launch_.waves(); ++wave) {
      close_covered();
      trace(wave, open, tallies);
    }
  }

  /// Those of which the launch tells nothing stay wanted.
  void sample(const TypicalLaunch& typical, llvm::BitVector& wanted,
              std::vector<AccessTally>& tallies) const {
    if (wanted.none()) return;
    WaveLaunch launch = launch_;
    launch.fixed = typical_arguments(*launch.entry, typical.argument, typical.flag);
    llvm::append_range(launch.fixed, launch_.fixed);
    launch.group_id = typical.group_id;
    launch.size_is_known = true;

    std::vector<AccessTally> sampled = blank_tallies();
    try {
      Follower follower(code_, survey_, launch);
      llvm::BitVector open = wanted;
      // A wave in the middle is clear of the borders of its workgroup's tile.
      follower.trace(launch.waves() / 2, open, sampled);
      if (launch.waves() > 1) follower.trace(0, open, sampled);
    } catch (const Abandoned&) {
      return;  // The accesses stay unknown, each with its own reason.
    }
    for (const unsigned at : wanted.set_bits())
      if (tallies[at].take_sample(sampled[at], typical.argument)) wanted.reset(at);
  }

  KernelCode& code_;
  const Survey& survey_;
  const WaveLaunch& launch_;
  Masks masks_;
  std::optional<Slice> slice_;
  llvm::BitVector sliced_for_;
};

void list_sites(KernelCode& code, Purpose purpose, Survey& survey) {
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index) {
    const DecodedFunction& function = code.function(index);
    for (const Block& block : function.graph.blocks) {
      if (purpose.is_for_loops && block.loop_depth == 0) continue;
      for (std::size_t at = block.first; block.is_reachable && at < block.end; ++at) {
        const Instruction& instruction = function.instructions[at];
        if (!is_traced(*instruction.operation)) continue;
        const MemoryAccess& access = *instruction.operation->memory;
        if (access.data_in_lds ? fills_lds(access, *code.kernel.compiled_for)
                               : may_reach_lds(access, code.kernel))
          survey.sites.push_back({index, at, &instruction, true});
        if (purpose.has_global && access.space != AddressSpace::lds)
          survey.sites.push_back({index, at, &instruction, false});
      }
    }
  }
  std::ranges::sort(survey.sites, {}, [](const AccessSite& site) {
    return std::pair(site.instruction->address, site.is_lds);
  });
  for (const auto& [at, site] : llvm::enumerate(survey.sites))
    survey.places.at(site.is_lds ? 1 : 0)[site.instruction] = at;
}

WaveLaunch with_shape(WaveLaunch launch, Shape shape) {
  launch.shape = shape;
  launch.shape_is_assumed = false;
  launch.size_is_known = true;
  return launch;
}

/// A shape under which the kernel would overrun its LDS has too many rows: those of a tile that
/// fewer rows of work-items walk through.
std::optional<Shape> settle_shape(KernelCode& code) {
  const Kernel& kernel = code.kernel;
  std::optional<Shape> shape = infer_shape(code);
  const WaveLaunch launch = given_launch(code);
  if (!shape || launch.size_is_known || kernel.lds_bytes.value_or(0) == 0 ||
      kernel.uses_dynamic_lds)
    return shape;
  Survey of_lds;
  list_sites(code, {}, of_lds);
  for (; shape->y > 1; shape->y /= 2)
    if (Follower(code, of_lds, with_shape(launch, *shape)).last_extent() <= kernel.all_lds_bytes())
      return shape;
  return std::nullopt;
}

void survey_without_shape(KernelCode& code, const WaveLaunch& launch, Purpose purpose,
                          Survey& survey) {
  purpose.wants_extent = false;
  survey.shape = code.ask<settle_shape>();
  survey.shape_is_inferred = survey.shape.has_value();
  if (!survey.shape) survey.plausible_shapes = plausible_shapes(code);
  Findings& found = survey;
  for (const Shape& shape : survey.shape ? std::vector{*survey.shape} : survey.plausible_shapes) {
    Findings own = Follower(code, survey, with_shape(launch, shape)).follow(purpose, found.tallies);
    if (found.tallies.empty()) found = own;
    if (survey.shape) return;
    for (auto [tally, other] : llvm::zip(found.tallies, own.tallies)) tally.take_other_shape(other);
  }
  if (!found.tallies.empty()) return;
  found.tallies = Follower(code, survey, launch).blank_tallies();
  for (AccessTally& tally : found.tallies) tally.lose(Uncertainty::shape);
}

Survey survey_of(KernelCode& code, Purpose purpose) {
  const WaveLaunch launch = given_launch(code);
  Survey survey;
  survey.shape = launch.shape;
  survey.shape_from = launch.shape_from;
  list_sites(code, purpose, survey);
  try {
    static_cast<Findings&>(survey) = Follower(code, survey, launch).follow(purpose);
  } catch (const Abandoned&) {
    survey_without_shape(code, launch, purpose, survey);
  }
  return survey;
}

}  // namespace

Survey survey_lds(KernelCode& code) { return survey_of(code, {.wants_extent = true}); }

Survey survey_lds_in_loops(KernelCode& code) { return survey_of(code, {.is_for_loops = true}); }

Survey survey_all(KernelCode& code) {
  return survey_of(
      code, {.has_global = true, .wants_extent = code.context.options.memory != MemoryDepth::none});
}

}  // namespace gfxocc::machine
