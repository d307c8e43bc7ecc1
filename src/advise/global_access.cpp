// Global accesses that touch many more segments than their bytes need. This is arithmetic on
// addresses: what the caches make of it is not known.
#include <iterator>

#include "advise/accesses.hpp"
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {
namespace {

/// Times the ideal. A pair of wide loads for each lane makes two, and is no fault.
constexpr int grave_factor = 4;
constexpr int grave_factor_outside_loops = 8;

/// A few lanes that each write a result are scattered, and cheap.
constexpr int least_segments = 8;

/// The share from which a strided access is taken to set the kernel's pace.
constexpr double ruling_share = 1.0 / 3;

std::string remedy_for_stride(const Subject& s, const GlobalAccess& access) {
  return concat("Let neighbouring lanes ", access.kind == Access::read ? "read" : "write",
                " neighbouring elements: swap the indices, keep each field in an array of its own, "
                "or transpose through ",
                dialect_of(s.kernel).lds, ".");
}

/// "4 × width" can stand before "bytes", but "4 × argument 2" and "a run-time value" cannot.
bool has_stride_in_words(const GlobalAccess& access) {
  return access.stride_factors != StrideFactors::named_arguments;
}

std::string finding_of(const GlobalAccess& access) {
  const std::string start =
      concat("Neighbouring lanes ", access.kind == Access::read ? "read " : "write ");
  if (has_stride_in_words(access))
    return concat(start, "global memory with a stride that is set at run time");
  if (!access.stride_formula.empty())
    return concat(start, access.stride_formula, " bytes apart in global memory");
  if (!access.stride) return concat(start, "scattered places in global memory");
  const std::int64_t apart = std::abs(std::int64_t{*access.stride});
  // Most neighbours are adjacent, so the fault lies between their runs.
  if (apart <= access.width)
    return concat(start, "short runs of bytes that lie far apart in global memory");
  return concat(start, apart, " bytes apart in global memory");
}

/// What the finding takes for granted of the kernel's arguments, if anything.
std::optional<std::string> premise_of(const GlobalAccess& access) {
  if (access.stride_by) {
    const StrideBy& by = *access.stride_by;
    return concat("That is so unless the argument is small. Give its value with --arg ",
                  by.name.empty() ? std::to_string(by.argument) : by.name,
                  by.offset ? concat("+", *by.offset) : "", "=N.");
  }
  if (access.certainty == Certainty::sampled)
    return "That holds for a sample launch, in which the integer arguments that --arg does not "
           "give are large.";
  if (access.reason == Uncertainty::runtime_stride)
    return "That is so unless the stride is small. Give the arguments that set it with --arg.";
  return std::nullopt;
}

/// The other side of a copy. It shows that swapping the indices would only move the fault.
const GlobalAccess* contiguous_counterpart(const Memory& memory, const GlobalAccess& strided) {
  const auto found = std::ranges::find_if(memory.global, [&](const GlobalAccess& each) {
    return each.kind != strided.kind && each.runs == strided.runs && each.stride &&
           each.stride == each.width;
  });
  return found != memory.global.end() ? &*found : nullptr;
}

using GlobalGroup = AccessGroup<GlobalAccess>;

/// Lines that walk one array with one stride, or along rows whose length is set at run time, share
/// a cure, and so a piece of advice. So do those whose stride the same arguments set, since their
/// arrays have one shape and one index, and those that a sample launch shows to be alike.
bool share_a_cure(const GlobalAccess& one, const GlobalAccess& other) {
  if (one.certainty == Certainty::sampled && other.certainty == Certainty::sampled)
    return one.segments == other.segments;
  if (!one.stride_formula.empty() && one.stride_formula == other.stride_formula &&
      one.stride_factors != StrideFactors::other_values)
    return true;
  return one.base_argument && one.base_argument == other.base_argument &&
         one.stride == other.stride && one.stride_formula.empty() == other.stride_formula.empty();
}

/// Several lines of a header can lead back to one of the user's, which is named only once.
std::optional<std::string> other_places(const Subject& s, const GlobalAccess& worst,
                                        std::span<const GlobalGroup> alike) {
  std::set<std::string> seen{place_of(s, worst.location, worst.address)};
  std::vector<std::string> others;
  for (const GlobalGroup& each : alike)
    if (auto place = place_of(s, each.worst->location, each.worst->address);
        seen.insert(place).second)
      others.push_back(std::move(place));
  if (others.empty()) return std::nullopt;
  const int more = static_cast<int>(others.size()) - 1;
  return concat("Memory is accessed in the same way at ", others.front(),
                more > 0 ? concat(" and in ", amount(more, "more place")) : "", ".");
}

/// `alike` are the other lines that its cure is for.
Advice about_stride(const Subject& s, const Memory& memory, const GlobalGroup& group,
                    std::span<const GlobalGroup> alike) {
  const GlobalAccess& worst = *group.worst;
  Advice advice = about_access(s, AdviceCode::strided_global, group);
  advice.finding =
      concat(finding_of(worst), worst.loop_depth > 0 ? "," : "", in_loops(worst.loop_depth));
  advice.evidence = {concat("Memory is moved in segments of ", segment_bytes,
                            " bytes. For one wave, this ", mnemonic_in(worst), " touches ",
                            up_to(worst), *worst.segments,
                            " of them, although its data would fit in ", *worst.ideal_segments, ".",
                            among_its_like(group))};
  if (has_stride_in_words(worst))
    advice.evidence.insert(advice.evidence.begin(),
                           concat("In bytes, the stride is ", worst.stride_formula, "."));
  if (auto premise = premise_of(worst)) advice.evidence.push_back(std::move(*premise));
  if (auto others = other_places(s, worst, alike)) advice.evidence.push_back(std::move(*others));
  if (const GlobalAccess* other = contiguous_counterpart(memory, worst))
    advice.evidence.push_back(concat("The ", name_of(other->kind), " at ",
                                     place_of(s, other->location, other->address),
                                     " is contiguous, and should stay so."));
  advice.remedy = remedy_for_stride(s, worst);
  advice.gives.segments = group.ideal;
  advice.outcome =
      concat("at best ", amount(group.ideal, "segment"), " for a wave instead of ", group.cost);
  Cured cured{.ideal_accesses = group.addresses,
              .has_no_stride = true,
              .least_share = least_share_for_rework};
  for (const GlobalGroup& other : alike)
    std::ranges::copy(other.addresses, std::back_inserter(cured.ideal_accesses));
  s.rate(advice, cured);
  return advice;
}

/// The accesses of each lane by their base, their kind and their offset, with their widths.
using Footprints = std::map<std::tuple<int, Access, std::int64_t>, int>;

Footprints footprints_of(const Memory& memory) {
  Footprints all;
  for (const GlobalAccess& each : memory.global)
    if (each.relative && each.width)
      all[{each.relative->base, each.kind, each.relative->offset}] = *each.width;
  return all;
}

/// Whether a lane's accesses around this one fill the way to the next lane, within a line of the
/// cache. Then the layout is right, and at most their width is wrong, which is a matter of
/// `narrow_access`.
bool leaves_no_gap(const Footprints& all, const GlobalAccess& access) {
  constexpr int cache_line_bytes = 128;
  if (!access.relative || !access.stride) return false;
  const std::int64_t apart = std::abs(std::int64_t{*access.stride});
  if (apart > cache_line_bytes) return false;
  const auto at = [&](std::int64_t distance) {
    return all.lower_bound(
        {access.relative->base, access.kind, access.relative->offset + distance});
  };
  int bytes = 0;
  if (apart > 0)
    for (auto each = at(1 - apart); each != at(apart); ++each) bytes += each->second;
  return bytes >= apart;
}

/// By array, kind and runs, the most segments that the lanes of one access share out among them. An
/// access that touches no more takes a field from records that the wave moves anyway, such as the
/// scale of a block of quantised weights.
using MovedRecords = std::map<std::tuple<std::optional<int>, Access, double>, int>;

MovedRecords moved_records_of(const Memory& memory) {
  MovedRecords all;
  for (const GlobalAccess& each : memory.global) {
    if (!each.base_argument || !each.segments || each.stride ||
        each.segments >= grave_factor * *each.ideal_segments)
      continue;
    int& most = all[{each.base_argument, each.kind, each.runs}];
    most = std::max(most, *each.segments);
  }
  return all;
}

/// Whether two accesses of one lane may be at the end and at the start of a long row. A lane may
/// have two rows, as in a red-black scheme.
bool reach_both_ends(const GlobalAccess& one, const GlobalAccess& other) {
  constexpr int shortest_row = 1024;
  if (!one.relative || !other.relative) return false;
  if (one.stride && *one.stride < shortest_row) return false;
  return one.relative->base != other.relative->base ||
         (one.stride &&
          4 * (std::int64_t{one.relative->offset} - other.relative->offset) >= *one.stride);
}

/// A boundary condition: in a launch with one dimension and no loop, each lane sets a few elements
/// at the two ends of its row. Whatever the layout, some of a grid's edges are strided.
bool is_at_the_edges(const Subject& s, const Memory& memory, const GlobalAccess& access) {
  constexpr std::size_t most_accesses = 8;
  if (!access.base_argument || (!access.stride && access.stride_formula.empty()) || !memory.shape ||
      memory.shape->size() != memory.shape->x || access.runs > 1 || s.code.has_hot_loop())
    return false;
  std::vector<const GlobalAccess*> row;
  for (const GlobalAccess& each : memory.global) {
    if (each.base_argument == access.base_argument && each.stride == access.stride &&
        each.stride_formula == access.stride_formula)
      row.push_back(&each);
    if (row.size() > most_accesses) return false;
  }
  return std::ranges::any_of(row, [&](const GlobalAccess* one) {
    return std::ranges::any_of(row, [&](const GlobalAccess* other) {
      return (one->kind == Access::write || other->kind == Access::write) &&
             reach_both_ends(*one, *other);
    });
  });
}

}  // namespace

void advise_on_global_access(const Subject& s, Pieces& pieces) {
  const Memory* memory = s.code.memory();
  if (memory == nullptr) return;
  const GuessedStrides guessed(s, *memory);
  std::optional<Footprints> footprints;
  std::optional<MovedRecords> records;
  const auto is_strided = [&](const GlobalAccess& each) {
    if (each.segments < least_segments || guessed.has(each)) return false;
    if (!records) records = moved_records_of(*memory);
    if (each.segments <= (*records)[{each.base_argument, each.kind, each.runs}]) return false;
    if (!footprints) footprints = footprints_of(*memory);
    if (leaves_no_gap(*footprints, each)) return false;
    const int factor = s.is_hot(each.runs) ? grave_factor : grave_factor_outside_loops;
    return each.segments >= factor * *each.ideal_segments && !is_at_the_edges(s, *memory, each);
  };
  auto groups = faulty_groups(memory->global, is_strided, [](const GlobalAccess& each) {
    return std::pair(*each.segments, *each.ideal_segments);
  });
  // Each list starts with its dearest line.
  std::vector<std::vector<GlobalGroup>> by_cure;
  for (GlobalGroup& group : groups) {
    const auto same = std::ranges::find_if(by_cure, [&](const auto& lines) {
      return share_a_cure(*lines.front().worst, *group.worst);
    });
    if (same != by_cure.end())
      same->push_back(std::move(group));
    else if (by_cure.size() < most_pieces_of_a_kind)
      by_cure.emplace_back().push_back(std::move(group));
  }
  for (const std::span<const GlobalGroup> lines : by_cure)
    pieces.push_back(about_stride(s, *memory, lines.front(), lines.subspan(1)));
}

void put_strides_first(const Subject& s, Pieces& pieces) {
  double share = 0;
  for (const Advice& piece : pieces)
    if (piece.code == AdviceCode::strided_global) share = std::max(share, piece.share.value_or(0));
  if (share < ruling_share || s.reach == Reach::any) return;
  constexpr std::array hide_latency{AdviceCode::next_level, AdviceCode::no_prefetch,
                                    AdviceCode::debug_code};
  for (Advice& piece : pieces) {
    if (std::ranges::count(hide_latency, piece.code) == 0 || piece.share >= share) continue;
    piece.is_minor = true;
    piece.evidence.emplace_back(
        "This gains little while a strided access sets the pace, so cure that first.");
  }
}

}  // namespace gfxocc::advising
