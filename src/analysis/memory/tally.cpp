// Dropping a lane never raises a cost. So the lanes that may be active give an upper bound, those
// that surely are give a lower one, and where the two meet the cost is exact.
#include "analysis/memory/tally.hpp"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace gfxocc::machine {
namespace {

using Offsets = llvm::SmallVector<std::int64_t, most_lanes>;

/// From the first active lane, so that addresses which wrap around stay in order.
Offsets offsets_of(const LaneAddresses& lanes) {
  Offsets offsets;
  const Word first = lanes.active == 0 ? 0 : lanes.of[std::countr_zero(lanes.active)];
  lanes.each([&](int lane) {
    offsets.push_back(std::int64_t{first} + static_cast<std::int32_t>(lanes.of[lane] - first));
  });
  return offsets;
}

/// The step from lane to lane; or the gap between addresses that are evenly spaced in another
/// order; or else the step of three quarters of the lanes, as in the rows of a tile.
std::optional<std::int32_t> stride_of(const LaneAddresses& lanes) {
  Offsets steps;
  std::optional<int> last;
  lanes.each([&](int lane) {
    if (last) {
      const auto distance = static_cast<std::int32_t>(lanes.of[lane] - lanes.of[*last]);
      const int apart = lane - *last;
      steps.push_back(apart == 1 ? distance
                                 : (distance % apart == 0 ? distance / apart : INT64_MAX));
    }
    last = lane;
  });
  if (steps.empty()) return std::nullopt;
  if (!llvm::all_equal(steps)) llvm::sort(steps);
  const std::int64_t usual = steps[steps.size() / 2];
  const std::size_t count = usual == INT64_MAX ? 0 : llvm::count(steps, usual);
  if (count == steps.size()) return usual;

  Offsets gaps = offsets_of(lanes);
  llvm::sort(gaps);
  gaps.erase(llvm::unique(gaps), gaps.end());
  std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
  if (gaps.size() > 1 && gaps[1] <= INT32_MAX && llvm::all_equal(llvm::drop_begin(gaps)))
    return gaps[1];
  return 4 * count >= 3 * steps.size() ? std::optional<std::int32_t>(usual) : std::nullopt;
}

BankCost segments_of(const LaneAddresses& lanes, int width) {
  Offsets starts = offsets_of(lanes);
  if (!llvm::is_sorted(starts)) llvm::sort(starts);
  constexpr int shift = std::countr_zero(unsigned{segment_bytes});
  std::int64_t end = INT64_MIN / 2;
  int bytes = 0;
  int segments = 0;
  for (const std::int64_t start : starts) {
    const std::int64_t last_counted = (end - 1) >> shift;
    bytes += static_cast<int>(start + width - std::max(start, end));
    end = start + width;
    segments +=
        static_cast<int>(((end - 1) >> shift) - std::max((start >> shift) - 1, last_counted));
  }
  return {.cycles = segments, .ideal_cycles = ceil_div(bytes, segment_bytes)};
}

template <class Pick>
void combine(BankCost& into, const BankCost& other, Pick pick) {
  into.ways = pick(into.ways, other.ways);
  into.cycles = pick(into.cycles, other.cycles);
  into.extra_cycles = pick(into.extra_cycles, other.extra_cycles);
  into.misaligned = pick(into.misaligned, other.misaligned);
}

Access access_of(AccessKind kind) {
  if (kind == AccessKind::atomic) return Access::atomic;
  return kind == AccessKind::load ? Access::read : Access::write;
}

}  // namespace

AccessTally::AccessTally(const Operation& operation, const Target& chip, int wave_size)
    : is_lds_(operation.memory->space == AddressSpace::lds), wave_size_(wave_size) {
  const MemoryAccess& access = *operation.memory;
  form = {access_of(access.kind),
          access.width,
          access.addresses,
          {static_cast<Word>(access.offsets[0]), static_cast<Word>(access.offsets[1])}};
  if (access.width == 0) lose(Uncertainty::descriptor);
  if (!is_lds_) return;
  rule = bank_rule(chip, form);
  disputed_rule_ = disputed_bank_rule(chip, form);
}

BankCost AccessTally::cost_of(const LaneAddresses& lanes) const {
  if (!is_lds_) return segments_of(lanes, form.width);
  return rule ? bank_cost(*rule, form, lanes) : BankCost();
}

/// The values of the uniform term that matter: it is taken to leave the first lane aligned, and
/// beyond that only its place within a bank does.
llvm::SmallVector<Word, 4> AccessTally::shifts_to_try(const Term& address, Word first) {
  if (!is_lds_ || !address.uniform) return {0};
  const Word alignment = std::bit_ceil(static_cast<Word>(form.width));
  const Word step = Word{1} << address.uniform.zeros();
  assumes_alignment_ = assumes_alignment_ || step < alignment;
  const Word aligning = (0 - first - form.offsets[0]) & (alignment - 1) & ~(step - 1);
  llvm::SmallVector<Word, 4> shifts{aligning};
  for (Word more = std::max(step, alignment); more < bank_width; more += std::max(step, alignment))
    shifts.push_back(aligning + more);
  return shifts;
}

void AccessTally::add_possible(const LaneAddresses& lanes, const BankCost& cost) {
  const auto rank = [&](int cycles, const LaneAddresses& each) {
    return std::pair(cycles, std::popcount(each.active));
  };
  if (cost.ways > most_.ways ||
      (cost.ways == most_.ways && rank(cost.cycles, lanes) > rank(worst_cycles_, worst_))) {
    worst_ = lanes;
    worst_cycles_ = cost.cycles;
    most_.collision = cost.collision;
    most_.ideal_cycles = cost.ideal_cycles;
  }
  combine(most_, cost, std::ranges::max);
  if (disputed_rule_)
    disputed_ways_ = std::max(disputed_ways_, bank_cost(*disputed_rule_, form, lanes).ways);
}

void AccessTally::add_sample(const LaneAddresses& lanes, bool is_shifted) {
  // Addresses as they really are say more than those that lack a term.
  if (!samples.empty() && samples.front().is_shifted != is_shifted) {
    if (is_shifted) return;
    samples.clear();
    lacks_samples = false;
  }
  const auto is_same = [&](const Sample& each) {
    return each.lanes.active == lanes.active && each.lanes.of == lanes.of;
  };
  if (lacks_samples || llvm::any_of(samples, is_same)) return;
  lacks_samples = samples.size() == budget::cure_samples;
  if (!lacks_samples) samples.push_back({lanes, is_shifted});
}

/// Waves and trips mostly move all addresses alike, by whole slots or segments, at the same cost.
bool AccessTally::repeats(const Execution& execution) {
  const Term& address = execution.address;
  if (address.cases > 1) return false;
  const LaneAddresses lanes = addresses_of(execution, 0, 0);
  const auto& numbers = lanes.of;
  const int first = std::countr_zero(execution.possible);
  const Word step = numbers[first] - last_.lanes.of[first];
  const auto differs = [&](int lane) { return numbers[lane] - last_.lanes.of[lane] != step; };
  if (last_.lanes.active == execution.possible && last_.sure == execution.sure &&
      last_.uniform_zeros == address.uniform.zeros() &&
      step % (is_lds_ ? form.slot() : segment_bytes) == 0 &&
      (lanes_where(wave_size_, differs) & execution.possible) == 0)
    return true;
  last_ = {lanes, execution.sure, address.uniform.zeros()};
  return false;
}

LaneAddresses AccessTally::addresses_of(const Execution& execution, int first, Word shift) const {
  const Term& address = execution.address;
  LaneAddresses lanes{wave_size_, execution.possible};
  if (address.lanes != nullptr)
    std::copy_n(address.lanes + first, wave_size_, lanes.of.begin());
  else
    lanes.of.fill(address.number);
  for (int start = 0; start < most_lanes; start += 32) {
    each_of_32(start, [&, half = static_cast<Word>(lanes.active >> start)](int lane, Word bit) {
      lanes.of[lane] = (lanes.of[lane] + shift) & ((half & bit) != 0 ? all_bits : 0);
    });
  }
  return lanes;
}

int AccessTally::add(const Execution& execution) {
  const Term& address = execution.address;
  is_scratch = is_scratch || execution.is_scratch;
  if (execution.possible == 0 || is_scratch) return 0;
  is_reached = true;
  if (address.unknown_bits != 0) lost_ = lost_ ? worse_cause(*lost_, address.cause) : address.cause;
  if (address.unknown_bits != 0 || form.width == 0) return 0;
  if (is_lds_ && execution.is_certain && address.is_known()) {
    const Word offset = std::max(form.offsets[0], form.offsets[1]);
    each_lane(execution.sure, [&](int lane) {
      extent =
          std::max(extent, ByteCount{static_cast<Word>(address.at(lane) + offset)} + form.width);
    });
  }
  if (lost_) return 0;

  const int first_lane = std::countr_zero(execution.possible);
  if (rule)
    add_sample(addresses_of(execution, 0, shifts_to_try(address, address.at(first_lane)).front()),
               !address.is_known());
  if (repeats(execution)) return 1;

  std::optional<BankCost> least;
  for (int first = 0; first < address.cases * wave_size_; first += wave_size_) {
    for (const Word shift : shifts_to_try(address, address.at(first + first_lane))) {
      LaneAddresses lanes = addresses_of(execution, first, shift);
      BankCost cost = cost_of(lanes);
      add_possible(lanes, cost);
      if (least && least->cycles != cost.cycles && execution.sure == execution.possible)
        uncertainty_ = Uncertainty::runtime_value;
      if (execution.sure != execution.possible) {
        // Whenever it does anything, it has a lane.
        lanes.active = execution.sure;
        cost = cost_of(lanes);
        cost.cycles = std::max(cost.cycles, is_lds_ ? 0 : 1);
      }
      if (least) combine(*least, cost, std::ranges::min);
      if (!least) least = cost;
    }
  }
  combine(sure_, *least, std::ranges::max);
  least_ = std::min(least_.value_or(INT32_MAX), least->cycles);
  return address.cases;
}

void AccessTally::fill_common(MemoryInstruction& access) const {
  access.kind = form.kind;
  if (form.width != 0) access.width = form.width;
  if (lost_) {
    access.reason = lost_->why;
    if (lost_->address != 0) access.reason_address = lost_->address;
    return;
  }
  const auto key = [](const BankCost& cost) {
    return std::tuple(cost.ways, cost.cycles, cost.misaligned);
  };
  access.certainty = key(most_) == key(sure_) ? Certainty::exact : Certainty::up_to;
  if (access.certainty == Certainty::up_to) access.reason = uncertainty_;
  access.stride = stride_of(worst_);
}

void AccessTally::fill(LdsAccess& access, bool keeps_lanes) const {
  fill_common(access);
  if (lost_ || !rule) return;
  access.cost = most_;
  access.min_cycles = least_.value_or(0);
  access.evidence =
      form.kind == Access::atomic && form.width != 4 ? Evidence::inferred : rule->evidence;
  access.assumes_alignment = assumes_alignment_;
  if (disputed_rule_) access.disputed_ways = disputed_ways_;
  if (!keeps_lanes || most_.ways <= 1) return;
  WorstWave worst{worst_, *rule};
  worst.lanes.each([&](int lane) { worst.lanes.of[lane] += form.offsets[0]; });
  access.worst = std::make_shared<const WorstWave>(worst);
}

void AccessTally::fill(GlobalAccess& access) const {
  fill_common(access);
  if (lost_) return;
  access.segments = most_.cycles;
  access.ideal_segments = most_.ideal_cycles;
}

}  // namespace gfxocc::machine
