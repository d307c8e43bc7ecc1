// Machine code has no arrays, so one is taken to be a run of addresses over which accesses overlap.
// Each change of layout is a function of the address, and is tried on every access to the array:
// what helps the reads of a tile can hurt its writes.
#include "analysis/memory/cure.hpp"

#include <llvm/ADT/STLExtras.h>

#include "gfxocc/analysis.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

constexpr int most_pad_bytes = 128;
constexpr int most_swizzle_rows = 32;

struct Array {
  ByteCount start = 0;
  ByteCount end = 0;
  std::vector<const TalliedAccess*> accesses;
};

std::vector<Array> find_arrays(std::span<const TalliedAccess> accesses, ByteCount most_lds) {
  std::vector<Array> pieces;
  for (const TalliedAccess& each : accesses) {
    if (!each.access.cost) continue;
    const LdsInstruction& form = each.tally.form;
    Array piece{INT64_MAX, 0, {&each}};
    for (const Sample& sample : each.tally.samples) {
      sample.lanes.each([&](int lane) {
        for (int at = 0; at < form.addresses; ++at) {
          const ByteCount address = static_cast<Word>(sample.lanes.of[lane] + form.offsets.at(at));
          piece.start = std::min(piece.start, address);
          piece.end = std::max(piece.end, address + form.width);
        }
      });
    }
    if (piece.start < piece.end && piece.end <= most_lds) pieces.push_back(std::move(piece));
  }
  std::ranges::sort(pieces, {},
                    [](const Array& each) { return std::pair(each.start, each.accesses[0]); });
  std::vector<Array> arrays;
  for (Array& piece : pieces) {
    if (arrays.empty() || piece.start >= arrays.back().end) arrays.push_back({piece.start});
    arrays.back().end = std::max(arrays.back().end, piece.end);
    arrays.back().accesses.push_back(piece.accesses.front());
  }
  return arrays;
}

/// The worst over its waves. Its two addresses may no longer lie the same distance apart.
int cycles_with(const AccessTally& tally, const Cure* cure) {
  const LdsInstruction single{tally.form.kind, tally.form.width};
  int worst = 0;
  for (const Sample& sample : tally.samples) {
    int cycles = 0;
    for (int at = 0; at < tally.form.addresses; ++at) {
      LaneAddresses lanes = sample.lanes;
      lanes.each([&](int lane) {
        lanes.of[lane] += tally.form.offsets.at(at);
        if (cure != nullptr) lanes.of[lane] = moved(lanes.of[lane], *cure);
      });
      cycles += bank_cost(*tally.rule, single, lanes).cycles;
    }
    worst = std::max(worst, cycles);
  }
  return worst;
}

auto severity(const LdsAccess& access) {
  return std::tuple(access.cost->ways > 1, access.runs, access.cost->extra_cycles);
}

class Trials {
 public:
  Trials(const Array& array, std::int64_t& trials_left) : array_(array), trials_left_(trials_left) {
    worst_ = &(*std::ranges::max_element(array.accesses, {}, [](const auto* each) {
                return severity(each->access);
              }))->access;
    plain_ = {.address = worst_->address,
              .location = worst_->location,
              .array_start = array.start,
              .array_bytes = array.end - array.start,
              .column_bytes = bank_width,
              .accesses = static_cast<int>(array.accesses.size())};
    for (const TalliedAccess* each : array.accesses) {
      plain_.column_bytes =
          std::max(plain_.column_bytes, static_cast<int>(each->tally.form.slot()));
      plain_.ideal_cycles += each->access.cost->ideal_cycles;
      work_ += static_cast<std::int64_t>(each->tally.samples.size()) * each->tally.form.addresses;
    }
  }

  [[nodiscard]] const LdsAccess& worst() const { return *worst_; }

  /// The smallest change of this kind among those that leave the fewest cycles.
  std::optional<Cure> best(Cure::Kind kind) {
    if (!before_) before_ = total(nullptr, INT32_MAX);
    std::optional<Cure> best;
    for (Cure& cure : candidates(kind)) {
      if (best && best->cycles_after == plain_.ideal_cycles) break;
      is_cut_short = trials_left_ < work_;
      if (is_cut_short) break;
      const Total after = total(&cure, best ? best->cycles_after : before_->cycles);
      cure.cycles_before = before_->cycles;
      cure.cycles_after = after.cycles;
      if (after.cycles < (best ? best->cycles_after : before_->cycles) &&
          after.hottest <= before_->hottest)
        best = cure;
    }
    return best;
  }

  /// Whether some wave had addresses that are in no sample.
  [[nodiscard]] bool lacks_samples() const {
    return llvm::any_of(array_.accesses, [](auto* each) { return each->tally.lacks_samples; });
  }

  bool is_cut_short = false;  ///< The last search ran out of trials.

 private:
  struct Total {
    int cycles = 0;
    int hottest = 0;  ///< Of the accesses that run at least as often as the worst.
  };

  /// Stops as soon as the cycles cannot stay below `limit`, and then gives at least that many.
  Total total(const Cure* cure, int limit) {
    trials_left_ -= work_;
    Total sum{plain_.ideal_cycles};
    for (const TalliedAccess* each : array_.accesses) {
      if (sum.cycles >= limit) break;
      const int cycles = cycles_with(each->tally, cure);
      sum.cycles += cycles - each->access.cost->ideal_cycles;
      sum.hottest += each->access.runs >= worst_->runs ? cycles : 0;
    }
    return sum;
  }

  /// Lanes that walk down a column are a row apart. Lanes that collide are one or more rows apart.
  [[nodiscard]] std::vector<int> row_lengths() const {
    std::vector<int> lengths;
    const std::int64_t apart = worst_->cost->collision->bytes_apart;
    for (const std::int64_t bytes :
         {std::int64_t{worst_->stride.value_or(0)}, apart, apart / 2, apart / 4}) {
      const std::int64_t length = std::abs(bytes);
      if (length > plain_.column_bytes && length < plain_.array_bytes &&
          length % plain_.column_bytes == 0 && !llvm::is_contained(lengths, length))
        lengths.push_back(static_cast<int>(length));
    }
    return lengths;
  }

  [[nodiscard]] std::vector<Cure> candidates(Cure::Kind kind) const {
    std::vector<Cure> all;
    for (const int length : row_lengths()) {
      Cure cure = plain_;
      cure.kind = kind;
      cure.row_bytes = length;
      const int column = cure.column_bytes;
      if (kind == Cure::Kind::padding) {
        for (cure.pad_bytes = column; cure.pad_bytes < std::min(length, most_pad_bytes);
             cure.pad_bytes *= 2) {
          cure.added_bytes = ceil_div(cure.array_bytes, length) * cure.pad_bytes;
          all.push_back(cure);
        }
      } else {
        for (cure.swizzle_rows = 2;
             cure.swizzle_rows <= most_swizzle_rows && length % (cure.swizzle_rows * column) == 0;
             cure.swizzle_rows *= 2)
          all.push_back(cure);
      }
    }
    return all;
  }

  const Array& array_;
  std::int64_t& trials_left_;
  const LdsAccess* worst_ = nullptr;
  Cure plain_;
  std::int64_t work_ = 0;
  std::optional<Total> before_;
};

std::optional<double> waves_with(const Kernel& kernel, ByteCount added_bytes) {
  if (!kernel.occupancy || (kernel.lacks_dynamic_lds() && added_bytes > 0)) return std::nullopt;
  Usage usage = usage_of(kernel);
  usage.lds_bytes += added_bytes;
  return occupancy(unit_of(kernel), usage).waves_per_simd;
}

}  // namespace

Word moved(Word address, const Cure& cure) {
  const auto offset = static_cast<Word>(address - cure.array_start);
  const auto length = static_cast<Word>(cure.row_bytes);
  const Word row =
      (length & (length - 1)) == 0 ? offset >> std::countr_zero(length) : offset / length;
  if (cure.kind == Cure::Kind::padding) return address + row * cure.pad_bytes;
  return address - offset + (offset ^ (row & (cure.swizzle_rows - 1)) * cure.column_bytes);
}

std::vector<Cure> find_cures(KernelCode& code, std::span<const TalliedAccess> accesses) {
  const Kernel& kernel = code.kernel;
  if (llvm::none_of(accesses,
                    [](auto& each) { return each.access.cost && each.access.cost->ways > 1; }))
    return {};
  const std::vector<Array> arrays = find_arrays(accesses, unit_of(kernel).lds_pool * ByteCount{4});
  std::int64_t trials_left = budget::cure_trials;
  std::vector<Trials> all;
  all.reserve(arrays.size());
  std::vector<Trials*> conflicting;
  for (const Array& array : arrays)
    if (all.emplace_back(array, trials_left).worst().cost->ways > 1)
      conflicting.push_back(&all.back());
  std::ranges::sort(conflicting, std::greater(), [](const Trials* each) {
    return std::pair(severity(each->worst()), ~each->worst().address);
  });

  std::vector<Cure> cures;
  for (Trials* trials : conflicting) {
    for (const Cure::Kind kind : {Cure::Kind::padding, Cure::Kind::swizzle}) {
      std::optional<Cure> cure = trials->best(kind);
      if (trials->is_cut_short)
        code.note(NoteCode::budget_reached,
                  "Not every padding and swizzle was tried, so an LDS conflict may have a better "
                  "cure than is shown.");
      if (!cure) continue;
      if (trials->lacks_samples())
        code.note(NoteCode::budget_reached,
                  formatted("A cure for an LDS conflict was tried on only the first {} waves and "
                            "trips of an access.",
                            budget::cure_samples));
      cure->waves_per_simd = waves_with(kernel, cure->added_bytes);
      cures.push_back(std::move(*cure));
    }
  }
  return cures;
}

}  // namespace gfxocc::machine
