// Machine code has no arrays, yet a padding must name the rows that the source has. Lanes that
// collide are some rows apart, and neighbouring lanes need not be a whole row apart:
//
//     int best[17][17];    best[t + 1][0]    lanes 68 bytes apart: down a column
//                          best[d - t][t]    lanes 64 bytes apart: along an anti-diagonal
//
// So the candidates are the steps between lanes, in all accesses of the array. Under the true
// length, lanes that take equal steps also move down by equally many rows, since an index never
// runs over the end of its row. Under 64, the first access does just that.
#include "analysis/memory/rows.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <set>

namespace gfxocc::machine {
namespace {

using Run = llvm::SmallVector<std::int64_t, most_lanes>;

/// The addresses of the first lanes that are active side by side.
Run first_run(const LaneAddresses& lanes, const AccessTally& tally, std::size_t most = most_lanes) {
  Run run;
  for (int lane = std::countr_zero(lanes.active);
       lane < most_lanes && (lanes.active & lane_bit(lane)) != 0 && run.size() < most; ++lane)
    run.push_back(static_cast<Word>(lanes.of.at(lane) + tally.form.offsets[0]));
  return run;
}

/// Lanes as two nested loops: so many go by the inner step, and then they start an outer step on.
struct Steps {
  std::int64_t inner = 0;
  std::int64_t outer = 0;
  int levels = 1;  ///< 1 without an outer step, and 3 if two do not describe the lanes.

  [[nodiscard]] std::int64_t longest() const { return std::max(std::abs(inner), std::abs(outer)); }
};

Steps steps_of(const Run& run) {
  if (run.size() < 2) return {};
  Steps steps{run[1] - run[0]};
  std::size_t period = 2;
  while (period < run.size() && run[period] - run[period - 1] == steps.inner) ++period;
  if (period == run.size()) return steps;
  steps = {steps.inner, run[period] - run[0], 2};
  // Half a wave is as far as lanes can conflict.
  for (std::size_t at = period; at < std::min<std::size_t>(run.size(), 32); ++at)
    if (run[at] - run[at - period] != steps.outer) steps.levels = 3;
  return steps;
}

/// An XOR swizzle is found by undoing it: the lanes then walk down a column in equal steps.
std::optional<Rows> find_swizzle(const Array& array, const Run& run, int declared) {
  constexpr int longest_row = 4096;
  constexpr int widest_column = 16;
  const int levels = steps_of(run).levels;
  for (int wanted = 1; wanted < levels; ++wanted) {
    for (Rows rows{array.start, 32}; rows.bytes <= longest_row; rows.bytes *= 2) {
      if (declared != 0 && declared != rows.bytes) continue;
      for (rows.column_bytes = array.column_bytes; rows.column_bytes <= widest_column;
           rows.column_bytes *= 2) {
        for (rows.swizzled = 2; rows.swizzled * rows.column_bytes <= rows.bytes;
             rows.swizzled *= 2) {
          Run plain = run;
          for (std::int64_t& address : plain) {
            address -= array.start;
            address ^= address / rows.bytes % rows.swizzled * rows.column_bytes;
          }
          if (const Steps steps = steps_of(plain);
              steps.levels == wanted && steps.longest() == rows.bytes)
            return rows;
        }
      }
    }
  }
  return std::nullopt;
}

bool runs_over(const Run& run, const Rows& rows) {
  const auto row = [&](std::size_t at) { return (run[at] - rows.origin) / rows.bytes; };
  for (std::size_t at = 2; at < run.size(); ++at)
    if (const std::int64_t step = run[at] - run[at - 1];
        2 * std::abs(step) > rows.bytes && step == run[at - 1] - run[at - 2] &&
        row(at) - row(at - 1) != row(at - 1) - row(at - 2))
      return true;
  return false;
}

bool fits(const Array& array, const Rows& rows) {
  return rows.origin >= 0 && rows.bytes % array.column_bytes == 0 &&
         llvm::all_of(array.accesses, [&](const TalliedAccess* each) {
           return llvm::none_of(each->tally.samples, [&](const LaneAddresses& sample) {
             return runs_over(first_run(sample, each->tally), rows);
           });
         });
}

/// The first columns may never be accessed, so the array may start a little earlier.
std::optional<Rows> fit_rows(const Array& array, std::int64_t bytes) {
  constexpr int most_unused_columns = 2;
  for (int unused = 0; unused <= most_unused_columns; ++unused) {
    const Rows rows{array.start - ByteCount{unused} * array.column_bytes, static_cast<int>(bytes),
                    array.column_bytes};
    if (fits(array, rows)) return rows;
  }
  return std::nullopt;
}

/// The lowest address that is accessed may lie anywhere in its row. But lanes that are contiguous
/// mostly start at the beginning of one, and end within it.
Rows with_best_origin(const Array& array, Rows rows) {
  constexpr std::size_t most_tried = 8;
  const auto sweeps = [&](const Rows& tried) {
    return llvm::count_if(array.accesses, [&](auto* each) { return is_sweep(each->tally, tried); });
  };
  llvm::SmallSetVector<ByteCount, most_tried> origins;
  for (const TalliedAccess* each : array.accesses) {
    if (origins.size() == most_tried || !is_sweep(each->tally, rows)) continue;
    const ByteCount first = first_run(each->tally.samples.front(), each->tally).front();
    origins.insert(first - round_up(static_cast<int>(first - array.start), rows.bytes));
  }
  // LDS itself starts with an array.
  origins.insert(array.start - array.start % rows.bytes);
  for (const ByteCount origin : origins)
    if (const Rows tried{origin, rows.bytes, rows.column_bytes};
        sweeps(tried) < sweeps(rows) && fits(array, tried))
      rows = tried;
  return rows;
}

/// The same in every wave and trip that has lanes enough. A reduction tree has no such step.
std::optional<std::int64_t> row_step_of(const AccessTally& tally) {
  std::optional<Steps> known;
  for (const LaneAddresses& sample : tally.samples) {
    const Run run = first_run(sample, tally);
    if (run.size() < 2) continue;
    const Steps steps = steps_of(run);
    if (known && known->inner != steps.inner) return std::nullopt;
    if (!known || steps.longest() > known->longest()) known = steps;
  }
  return known && known->levels < 3 ? std::optional(known->longest()) : std::nullopt;
}

std::optional<Rows> guess_rows(const Array& array, const AccessTally& worst) {
  const std::optional<std::int64_t> own = row_step_of(worst);
  const ByteCount span = array.end - array.start;
  if (!own || *own <= array.column_bytes || *own >= span) return std::nullopt;
  // Another access may show that these lanes take several rows at a step, or go along a diagonal.
  constexpr int shortest_row = 32;
  constexpr int most_rows_at_a_step = 16;
  std::set<std::int64_t> parts;
  std::set<std::int64_t> near{*own};
  for (const TalliedAccess* each : array.accesses) {
    const std::int64_t step = row_step_of(each->tally).value_or(0);
    if (step < shortest_row || step == *own) continue;
    if (*own % step == 0 && *own / step <= most_rows_at_a_step) parts.insert(step);
    if (std::abs(step - *own) <= 2 * std::int64_t{array.column_bytes}) near.insert(step);
  }
  for (const std::int64_t bytes : parts)
    if (auto rows = fit_rows(array, bytes)) return rows;
  std::vector<Rows> fitting;
  for (const std::int64_t bytes : near)
    if (const auto rows = fit_rows(array, bytes)) fitting.push_back(*rows);
  if (fitting.size() > 1)
    std::erase_if(fitting,
                  [&](const Rows& rows) { return (array.end - rows.origin) % rows.bytes != 0; });
  return fitting.size() == 1 ? std::optional(fitting.front()) : std::nullopt;
}

}  // namespace

std::optional<Rows> tell_rows(const Array& array, const AccessTally& worst, int declared) {
  if (worst.samples.empty()) return std::nullopt;
  constexpr std::size_t lanes_down_a_swizzle = 16;
  if (auto swizzled = find_swizzle(
          array, first_run(worst.samples.front(), worst, lanes_down_a_swizzle), declared))
    return swizzled;
  const std::optional<Rows> rows =
      declared != 0 ? fit_rows(array, declared) : guess_rows(array, worst);
  return rows ? std::optional(with_best_origin(array, *rows)) : std::nullopt;
}

bool is_sweep(const AccessTally& tally, const Rows& rows) {
  return llvm::any_of(tally.samples, [&](const LaneAddresses& sample) {
    const Run run = first_run(sample, tally);
    const auto* gap = std::ranges::adjacent_find(
        run, [&](std::int64_t a, std::int64_t b) { return b - a != tally.form.width; });
    const std::int64_t last = gap != run.end() ? *gap : run.back();
    const std::int64_t first = run.front() - rows.origin;
    const std::int64_t end = last + tally.form.width - rows.origin;
    const bool has_whole_rows = first % rows.bytes == 0 && end % rows.bytes == 0;
    return first / rows.bytes != (end - 1) / rows.bytes && (!has_whole_rows || tally.is_filled);
  });
}

}  // namespace gfxocc::machine
