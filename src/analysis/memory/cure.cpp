// Finds the padding or the swizzle that frees an array of bank conflicts. A change of layout is a
// function of the address, so it can be tried without a compiler. For `float tile[32][32]`:
//
//     as it is        tile[x][0] is at 128x           all on bank 0
//     padded by 4     128x + 4x                       on bank x
//     swizzled by 32  128x + 4 * (0 ^ x % 32)         on bank x
//
// Each is tried on every access to the array, since what helps the reads of a tile can hurt its
// writes. Machine code has no arrays, so one is taken to be a run of addresses over which accesses
// overlap; rows.cpp tells its rows.
#include "analysis/memory/cure.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/arguments.hpp"
#include "gfxocc/analysis.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

constexpr int most_pad_bytes = 128;
constexpr int most_swizzle_rows = 32;

/// Below `one_array`, all is known to belong together.
std::vector<Array> find_arrays(std::span<const TalliedAccess> accesses, ByteCount most_lds,
                               ByteCount one_array) {
  std::vector<Array> pieces;
  for (const TalliedAccess& each : accesses) {
    if (!each.access.cost || each.access.private_bytes) continue;
    const LdsInstruction& form = each.tally.form;
    Array piece{INT64_MAX, 0, static_cast<int>(form.slot()), {&each}};
    for (const LaneAddresses& sample : each.tally.samples) {
      sample.each([&](int lane) {
        for (int at = 0; at < form.addresses; ++at) {
          const ByteCount address = static_cast<Word>(sample.of[lane] + form.offsets.at(at));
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
    if (arrays.empty() || piece.start >= std::max(arrays.back().end, one_array))
      arrays.push_back({piece.start});
    arrays.back().end = std::max(arrays.back().end, piece.end);
    arrays.back().column_bytes = std::max(arrays.back().column_bytes, piece.column_bytes);
    arrays.back().accesses.push_back(piece.accesses.front());
  }
  return arrays;
}

/// The worst over its waves. Its two addresses may no longer lie the same distance apart.
int cycles_with(const AccessTally& tally, const Cure* cure) {
  const LdsInstruction single{tally.form.kind, tally.form.width};
  int worst = 0;
  for (const LaneAddresses& sample : tally.samples) {
    int cycles = 0;
    for (int at = 0; at < tally.form.addresses; ++at) {
      LaneAddresses lanes = sample;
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

const TalliedAccess& worst_of(const Array& array) {
  return **std::ranges::max_element(array.accesses, {},
                                    [](const auto* each) { return severity(each->access); });
}

/// The debug information gives sizes but no addresses, so an array is known by its size. Of several
/// of one size, only what they have in common is known.
StaticVariable declaration_of(KernelCode& code, const Array& array) {
  const auto span = static_cast<std::uint64_t>(array.end - array.start);
  std::vector<StaticVariable> fitting = code.ask<find_declarations>().shared;
  std::erase_if(fitting, [&](const StaticVariable& each) {
    return each.bytes < span || std::cmp_greater(each.bytes, code.kernel.lds_bytes.value_or(0));
  });
  if (fitting.empty() || array.end > code.kernel.lds_bytes) return {};
  StaticVariable found = std::ranges::min(fitting, {}, &StaticVariable::bytes);
  const bool is_mostly_accessed = 4 * span > 3 * found.bytes;
  for (const StaticVariable& each : fitting) {
    if (is_mostly_accessed && each.bytes != found.bytes) continue;
    if (each.name != found.name) found.name.clear();
    if (each.row_bytes != found.row_bytes) found.row_bytes = 0;
  }
  return found;
}

class Trials {
 public:
  Trials(const Array& array, const Rows& rows, const StaticVariable& declared,
         std::int64_t& trials_left)
      : array_(array), worst_(worst_of(array).access), trials_left_(trials_left) {
    plain_ = {.address = worst_.address,
              .location = worst_.location,
              .array_start = rows.origin,
              .array_bytes = declared.name.empty() ? array.end - rows.origin
                                                   : static_cast<ByteCount>(declared.bytes),
              .row_bytes = rows.bytes,
              .column_bytes = rows.column_bytes,
              .accesses = static_cast<int>(array.accesses.size()),
              .array = declared.name,
              .swizzled_rows = rows.swizzled,
              .rows_are_declared = declared.row_bytes != 0};
    for (const TalliedAccess* each : array.accesses) {
      plain_.ideal_cycles += each->access.cost->ideal_cycles;
      work_ += static_cast<std::int64_t>(each->tally.samples.size()) * each->tally.form.addresses;
      sweeps_.push_back(is_sweep(each->tally, rows));
      // The hardware writes the lanes side by side, whatever the layout.
      has_fixed_layout_ = has_fixed_layout_ || (sweeps_.back() && each->tally.is_filled);
    }
    before_ = total(nullptr, INT32_MAX);
  }

  /// The smallest change of this kind among those that leave the fewest cycles. A sweep may be
  /// written `a[i / n][i % n]`, which a padding breaks up, or `a[i]`, which it does not. The second
  /// is assumed only where no padding would pay otherwise.
  std::optional<Cure> best(Cure::Kind kind) {
    if (has_fixed_layout_) return std::nullopt;
    std::optional<Cure> cure = best_of(candidates(kind, false));
    if (!cure && kind == Cure::Kind::padding && llvm::is_contained(sweeps_, true))
      cure = best_of(candidates(kind, true));
    return cure;
  }

  /// Whether some wave had addresses that are in no sample.
  [[nodiscard]] bool lacks_samples() const {
    return llvm::any_of(array_.accesses, [](auto* each) { return each->tally.lacks_samples; });
  }

  bool is_cut_short = false;  ///< A search ran out of trials.

 private:
  struct Total {
    int cycles = 0;
    int hottest = 0;  ///< Of the accesses that run at least as often as the worst.
  };

  std::optional<Cure> best_of(std::vector<Cure> cures) {
    std::optional<Cure> best;
    for (Cure& cure : cures) {
      if (best && best->cycles_after == plain_.ideal_cycles) break;
      is_cut_short = trials_left_ < work_;
      if (is_cut_short) break;
      const int to_beat = best ? best->cycles_after : before_.cycles;
      const Total after = total(&cure, to_beat);
      cure.cycles_before = before_.cycles;
      cure.cycles_after = after.cycles;
      if (after.cycles < to_beat && after.hottest <= before_.hottest) best = cure;
    }
    return best;
  }

  /// Stops as soon as the cycles cannot stay below `limit`, and then gives at least that many.
  Total total(const Cure* cure, int limit) {
    trials_left_ -= work_;
    Total sum{plain_.ideal_cycles};
    for (const auto& [each, sweeps] : llvm::zip(array_.accesses, sweeps_)) {
      if (sum.cycles >= limit) break;
      const bool stays = sweeps && cure != nullptr && cure->keeps_sweeps;
      const int cycles = cycles_with(each->tally, stays ? nullptr : cure);
      sum.cycles += cycles - each->access.cost->ideal_cycles;
      sum.hottest += each->access.runs >= worst_.runs ? cycles : 0;
    }
    return sum;
  }

  /// An array that is swizzled already gets no padding, but a longer swizzle.
  [[nodiscard]] std::vector<Cure> candidates(Cure::Kind kind, bool keeps_sweeps) const {
    std::vector<Cure> all;
    Cure cure = plain_;
    cure.kind = kind;
    cure.keeps_sweeps = keeps_sweeps;
    const int row = cure.row_bytes;
    const int column = cure.column_bytes;
    if (kind == Cure::Kind::swizzle) {
      for (cure.swizzle_rows = std::max(2 * cure.swizzled_rows, 2);
           cure.swizzle_rows <= most_swizzle_rows && row % (cure.swizzle_rows * column) == 0;
           cure.swizzle_rows *= 2)
        all.push_back(cure);
    } else if (cure.swizzled_rows == 0) {
      for (cure.pad_bytes = column; cure.pad_bytes < std::min(row, most_pad_bytes);
           cure.pad_bytes *= 2) {
        cure.added_bytes = ceil_div(cure.array_bytes, row) * cure.pad_bytes;
        all.push_back(cure);
      }
    }
    return all;
  }

  const Array& array_;
  const LdsAccess& worst_;
  std::int64_t& trials_left_;
  Cure plain_;
  llvm::SmallVector<bool> sweeps_;  ///< By access.
  bool has_fixed_layout_ = false;
  std::int64_t work_ = 0;
  Total before_;
};

/// The halves of a double buffer, or the parts that an unrolled loop works on, look like arrays of
/// their own. The same change at the same line is one cure.
void add_once(Cure cure, std::vector<Cure>& cures) {
  const auto edit = [](const Cure& each) {
    return std::tuple(each.kind, each.location.file.get(), each.location.line, each.row_bytes,
                      each.pad_bytes, each.swizzle_rows, std::string_view(each.array));
  };
  const auto same =
      llvm::find_if(cures, [&](const Cure& each) { return edit(each) == edit(cure); });
  if (same == cures.end()) return cures.push_back(std::move(cure));
  for (int Cure::* count :
       {&Cure::accesses, &Cure::cycles_before, &Cure::cycles_after, &Cure::ideal_cycles})
    (*same).*count += cure.*count;
  const ByteCount start = std::min(same->array_start, cure.array_start);
  // The size of an array that has a name is already its whole size.
  if (cure.array.empty()) {
    same->added_bytes += cure.added_bytes;
    same->array_bytes =
        std::max(same->array_start + same->array_bytes, cure.array_start + cure.array_bytes) -
        start;
  }
  same->array_start = start;
}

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
  const Word new_bits = (cure.swizzle_rows - 1) & ~(std::max(cure.swizzled_rows, 1) - 1);
  return address - offset + (offset ^ (row & new_bits) * cure.column_bytes);
}

std::vector<Cure> find_cures(KernelCode& code, std::span<const TalliedAccess> accesses) {
  const Kernel& kernel = code.kernel;
  if (llvm::none_of(accesses,
                    [](auto& each) { return each.access.cost && each.access.cost->ways > 1; }))
    return {};
  const auto is_all_lds = [&](const StaticVariable& each) {
    return std::cmp_equal(each.bytes, kernel.lds_bytes.value_or(0));
  };
  std::vector<Array> arrays = find_arrays(
      accesses, unit_of(kernel).lds_pool * ByteCount{4},
      llvm::any_of(code.ask<find_declarations>().shared, is_all_lds) ? kernel.lds_bytes.value_or(0)
                                                                     : 0);
  std::erase_if(arrays, [](const Array& each) { return worst_of(each).access.cost->ways <= 1; });
  std::ranges::sort(arrays, std::greater(), [](const Array& each) {
    const LdsAccess& worst = worst_of(each).access;
    return std::pair(severity(worst), ~worst.address);
  });

  std::int64_t trials_left = budget::cure_trials;
  std::vector<Cure> cures;
  for (const Array& array : arrays) {
    const StaticVariable declared = declaration_of(code, array);
    const auto rows = tell_rows(array, worst_of(array).tally, static_cast<int>(declared.row_bytes));
    if (!rows) continue;
    Trials trials(array, *rows, declared, trials_left);
    for (const Cure::Kind kind : {Cure::Kind::padding, Cure::Kind::swizzle}) {
      std::optional<Cure> cure = trials.best(kind);
      if (trials.is_cut_short)
        code.note(NoteCode::budget_reached,
                  "Not every padding and swizzle was tried, so an LDS conflict may have a better "
                  "cure than is shown.");
      if (!cure) continue;
      if (trials.lacks_samples())
        code.note(NoteCode::budget_reached,
                  formatted("A cure for an LDS conflict was tried on only the first {} waves and "
                            "trips of an access.",
                            budget::cure_samples));
      add_once(std::move(*cure), cures);
    }
  }
  for (Cure& cure : cures) {
    // A launch that is assumed too large reaches past the end of all the kernel's arrays.
    if (kernel.lds_bytes > 0 && !kernel.uses_dynamic_lds && !kernel.dynamic_lds_bytes &&
        cure.array_bytes > kernel.lds_bytes) {
      cure.array_bytes = *kernel.lds_bytes;
      cure.added_bytes = ceil_div(cure.array_bytes, cure.row_bytes) * cure.pad_bytes;
    }
    cure.waves_per_simd = waves_with(kernel, cure.added_bytes);
  }
  return cures;
}

}  // namespace gfxocc::machine
