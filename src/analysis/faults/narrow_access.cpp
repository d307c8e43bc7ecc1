// Memory instructions that each move less than they could. There are two kinds:
//
//     global_load_ubyte v6, v[2:3], off            one lane moves adjacent bytes with several
//     global_load_ubyte v4, v[2:3], off offset:1   instructions, in global memory or LDS
//
//     c[i] = a[i] + b[i];                          a stream of halves or bytes, an element a lane
//
// A vector must be aligned, so one is offered only as wide as the distance between lanes allows.
#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <map>

#include "advise/dialect.hpp"
#include "analysis/faults/rules.hpp"
#include "isa/ordering.hpp"

namespace gfxocc::machine {
namespace {

constexpr int widest_vector = 16;
/// A plain stream of 4 bytes a lane is no fault.
constexpr int widest_narrow_element = 2;
/// A merge that saves fewer instructions is not worth an edit.
constexpr int least_saved = 3;

constexpr const char* alignment_in_triton =
    "Let Triton prove that the addresses are aligned, with tl.multiple_of and tl.max_contiguous, "
    "and with sizes and strides that are multiples of 16.";

bool is_plain_access(const Kernel& kernel, const Operation& operation) {
  if (!operation.memory || !operation.memory->is_by_lane) return false;
  const MemoryAccess& access = *operation.memory;
  if (access.kind == AccessKind::atomic || access.data_in_lds || access.width == 0) return false;
  return access.space == AddressSpace::lds ||
         (accesses_global_memory(kernel, operation) &&
          (access.kind == AccessKind::store || !is_ordered_load(operation, *kernel.compiled_for)));
}

/// Adjacent bytes that one lane moves with several instructions.
struct AdjacentRun {
  Sites sites;
  int bytes = 0;
  int vector_bytes = 0;  ///< The widest that would be aligned.

  [[nodiscard]] int needed() const { return ceil_div(bytes, vector_bytes); }
};

/// Accesses of one kind with the same base address, by their offsets.
using SameBase = std::map<std::int32_t, Site>;

/// A vector can take the place of accesses only if no branch or barrier lies between them.
std::vector<SameBase> accesses_by_base(const Subject& s, KernelCode& code,
                                       std::span<const Site> hot) {
  using Base = std::pair<int, AccessKind>;
  std::vector<SameBase> all;
  std::map<Base, SameBase> open;
  const auto close = [&] {
    for (SameBase& each : llvm::make_second_range(open))
      if (each.size() > 1) all.push_back(std::move(each));
    open.clear();
  };
  std::optional<BlockIndex> block;
  for (const Site& site : hot) {
    const Operation& operation = *site.operation;
    if (std::exchange(block, site.block) != site.block ||
        operation.unit() == ExecutionUnit::barrier || operation.flow == Flow::call)
      close();
    if (!is_plain_access(s.kernel, operation) || operation.memory->width >= widest_vector) continue;
    const MemoryInstruction* addresses = addresses_of(code, site);
    if (addresses == nullptr || !addresses->relative) continue;
    const auto& [base, offset, second_offset] = *addresses->relative;
    SameBase& same = open[{base, operation.memory->kind}];
    same.emplace(offset, site);
    if (second_offset) same.emplace(*second_offset, site);
  }
  close();
  return all;
}

/// Absent if a vector would not be aligned in every lane, or would save too little.
std::optional<AdjacentRun> judge_run(KernelCode& code, AdjacentRun run) {
  std::ranges::sort(run.sites, {}, &Site::at);
  run.sites.erase(std::ranges::unique(run.sites, {}, &Site::at).begin(), run.sites.end());
  if (run.sites.size() < 2) return std::nullopt;
  const MemoryInstruction* addresses = addresses_of(code, run.sites.front());
  const std::optional<std::int32_t> stride = addresses ? addresses->stride : std::nullopt;
  // What all lanes read alike from global memory costs a single segment, however it is read.
  if (stride == 0 && run.sites.front().operation->unit() != ExecutionUnit::lds) return std::nullopt;
  // A misaligned vector is split up again in LDS, and costs global memory little.
  if (!stride && run.sites.front().operation->unit() == ExecutionUnit::lds) return std::nullopt;
  run.vector_bytes =
      1 << std::countr_zero(static_cast<unsigned>(stride.value_or(0) | widest_vector));
  run.vector_bytes = std::min(run.vector_bytes,
                              static_cast<int>(std::bit_floor(static_cast<unsigned>(run.bytes))));
  return run.needed() <= std::ssize(run.sites) / 2 ? std::optional(run) : std::nullopt;
}

std::vector<AdjacentRun> adjacent_runs(const Subject& s, KernelCode& code) {
  std::vector<AdjacentRun> runs;
  for (const std::span<const Site> part : by_function(hot_code(code))) {
    for (const SameBase& accesses : accesses_by_base(s, code, part)) {
      for (auto at = accesses.begin(); at != accesses.end();) {
        AdjacentRun run;
        for (const std::int64_t start = at->first;
             at != accesses.end() && at->first == start + run.bytes; ++at) {
          run.sites.push_back(at->second);
          run.bytes += at->second.operation->memory->width;
        }
        if (auto judged = judge_run(code, std::move(run))) runs.push_back(std::move(*judged));
      }
    }
  }
  return runs;
}

std::string vector_of(int bytes) {
  constexpr std::array<std::string_view, 4> examples{"uchar2", "uchar4", "float2", "float4"};
  return concat("a vector type of ", bytes, " bytes, such as ",
                examples.at(std::countr_zero(static_cast<unsigned>(bytes)) - 1));
}

void advise_on_runs(const Subject& s, KernelCode& code, const std::vector<AdjacentRun>& runs,
                    Pieces& pieces) {
  Sites all;
  Remedy remedy{.least_share = advising::least_share_for_rework};
  int saved = 0;
  for (const AdjacentRun& run : runs) {
    llvm::append_range(all, run.sites);
    remedy.merged.push_back(instructions_of(code, run.sites));
    saved += static_cast<int>(run.sites.size()) - run.needed();
  }
  if (saved < least_saved) return;
  const AdjacentRun& worst = *std::ranges::max_element(runs, {}, [](const AdjacentRun& each) {
    return each.sites.front().runs * static_cast<double>(std::ssize(each.sites) - each.needed());
  });
  const Operation& first = *worst.sites.front().operation;
  const bool is_in_lds = first.unit() == ExecutionUnit::lds;
  Advice advice = advice_at(s, code, AdviceCode::narrow_access, on_busiest_line(code, worst.sites));
  advice.finding =
      concat("A thread ", first.memory->kind == AccessKind::load ? "reads" : "writes",
             " adjacent elements of ",
             is_in_lds ? advising::dialect_of(s.kernel).lds : "global memory", " one by one");
  advice.evidence = {concat("It moves ", worst.bytes, " adjacent bytes with ", worst.sites.size(),
                            " instructions, where ", worst.needed(),
                            " would do. The compiler does not merge them, because ",
                            is_in_lds ? "it cannot prove that the address is aligned."
                                      : "it cannot prove that they are adjacent and aligned, and "
                                        "that no store between them changes the data.")};
  name_other_lines(code, all, advice);
  advice.outcome = concat(amount(static_cast<int>(all.size()) - saved, "memory instruction"),
                          " instead of ", all.size());
  weigh_remedy(code, remedy, advice);
  give(s, pieces, advice,
       {.source = concat("Move them through a pointer to ", vector_of(worst.vector_bytes),
                         ", and work on a local copy. The address must be a multiple of ",
                         worst.vector_bytes, " bytes."),
        .triton = is_in_lds ? "" : alignment_in_triton,
        .assembly = concat("Use instructions that move ", worst.vector_bytes,
                           " bytes, if the address is aligned.")});
}

/// Whether most of these loads get the very elements that a neighbouring lane loads too, as in a
/// stencil. Then they come from the cache, and no aligned vector could replace them.
bool is_sliding_window(KernelCode& code, const Sites& narrow) {
  std::map<std::pair<int, std::int64_t>, int> loads;
  for (const Site& site : narrow)
    if (const MemoryInstruction* each = addresses_of(code, site);
        each->relative && each->kind == Access::read)
      loads[{each->relative->base, each->relative->offset}] = *each->stride;
  const auto has_neighbour = [&](const auto& load) {
    const auto [base, offset] = load.first;
    return loads.contains({base, offset + load.second}) ||
           loads.contains({base, offset - load.second});
  };
  return 2 * llvm::count_if(loads, has_neighbour) > std::ssize(narrow);
}

void advise_on_stream(const Subject& s, KernelCode& code, Pieces& pieces) {
  const Sites accesses = hot_code_where(
      code, [&](const Operation& each) { return accesses_global_memory(s.kernel, each); });
  Sites narrow;
  double all_runs = 0;
  double narrow_runs = 0;
  double scatter_runs = 0;
  for (const Site& site : accesses) {
    all_runs += site.runs;
    const int width = site.operation->memory->width;
    const MemoryInstruction* addresses = addresses_of(code, site);
    if (addresses != nullptr && addresses->kind != Access::read &&
        addresses->reason == Uncertainty::loaded)
      scatter_runs += site.runs;
    if (width > widest_narrow_element || !is_plain_access(s.kernel, *site.operation)) continue;
    if (addresses == nullptr || addresses->stride != width) continue;
    narrow.push_back(site);
    narrow_runs += site.runs;
  }
  // The wider accesses would have to follow the new layout, and would gain nothing.
  if (narrow.empty() || 2 * narrow_runs <= all_runs || is_sliding_window(code, narrow)) return;
  // A store to where the data points takes a segment for each lane, and so outweighs the stream.
  if (scatter_runs * widest_vector >= narrow_runs) return;
  const Site worst = on_busiest_line(code, narrow);
  const int width = worst.operation->memory->width;
  Advice advice = advice_at(s, code, AdviceCode::narrow_access, worst);
  advice.finding =
      concat("Each thread moves only ", amount(width, "byte"), " of global memory at a time");
  advice.evidence = {concat("A wave then moves ", width * s.kernel.mode.wave_size,
                            " bytes with an instruction that could move ",
                            widest_vector * s.kernel.mode.wave_size,
                            ", and too little data is under way to keep the memory busy.")};
  name_other_lines(code, narrow, advice);
  advice.outcome =
      concat("one memory instruction for every ", widest_vector / width, " that there are now");
  weigh_remedy(code,
               {.widened = instructions_of(code, narrow),
                .least_share = advising::least_share_for_a_rewrite},
               advice);
  give(s, pieces, advice,
       {.source = concat("Let each thread handle ", widest_vector / width,
                         " adjacent elements, and move them with ", vector_of(widest_vector),
                         ". The addresses must be multiples of 16 bytes, and the last few elements "
                         "need code of their own."),
        .triton = concat("Give each thread ", widest_vector / width,
                         " adjacent elements: use a larger block or a lower num_warps, or in "
                         "Gluon a larger size_per_thread. ",
                         alignment_in_triton),
        .assembly = "Let each lane move 16 adjacent bytes with one instruction."});
}

}  // namespace

void advise_on_narrow_access(const Subject& s, KernelCode& code, Pieces& pieces) {
  std::vector<AdjacentRun> global;
  std::vector<AdjacentRun> lds;
  for (AdjacentRun& run : adjacent_runs(s, code))
    (run.sites.front().operation->unit() == ExecutionUnit::lds ? lds : global)
        .push_back(std::move(run));
  advise_on_runs(s, code, global, pieces);
  advise_on_runs(s, code, lds, pieces);
  advise_on_stream(s, code, pieces);
}

}  // namespace gfxocc::machine
