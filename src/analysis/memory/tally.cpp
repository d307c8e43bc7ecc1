// An instruction runs many times, and which lanes are active is often unknown. But dropping a lane
// never raises a cost. So the lanes that may be active give an upper bound, those that surely are
// give a lower one, and where the two meet the cost is exact:
//
//     if (x < n) lds[x] = 1;        all lanes take 2 cycles, and so does one: exactly 2
//     if (x < n) lds[4 * x] = 1;    all lanes take 8 cycles, and one takes 2: up to 8
#include "analysis/memory/tally.hpp"

#include <llvm/ADT/STLExtras.h>

namespace gfxocc::machine {
namespace {

BankCost segments_in(Footprint footprint) {
  return {.cycles = footprint.segments, .ideal_cycles = ceil_div(footprint.bytes, segment_bytes)};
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

AccessTally::AccessTally(const Operation& operation, bool is_lds, const Target& chip, int wave_size)
    : is_lds_(is_lds), wave_size_(wave_size) {
  const MemoryAccess& access = *operation.memory;
  form = {access_of(access.kind),
          access.width,
          access.addresses,
          {static_cast<Word>(access.offsets[0]), static_cast<Word>(access.offsets[1])}};
  // Only the address of a DS instruction comes without its offsets.
  if (access.space != AddressSpace::lds) form.offsets = {};
  is_filled = is_lds && access.data_in_lds;
  if (is_filled) form = {Access::write, std::max<int>(access.width, bank_width)};
  if (access.width == 0) lose(Uncertainty::descriptor);
  if (!is_lds_) return;
  rule = bank_rule(chip, form);
  disputed_rule_ = disputed_bank_rule(chip, form);
}

void AccessTally::lose(Uncertainty why) {
  lost_ = Cause{why};
  common_stride_.reset();
  sample_.reset();
  identity_.is_known = false;
}

BankCost AccessTally::cost_of(const LaneAddresses& lanes) const {
  if (!is_lds_) return segments_in(footprint_of(lanes, form.width));
  return rule ? bank_cost(*rule, form, lanes) : BankCost();
}

/// What the lanes share is taken to start a segment. But where the wave's number is a part of it,
/// the real waves lie at known offsets, and the tally of any wave must cover them all.
llvm::SmallVector<Word, 4> AccessTally::offsets_of_waves(const Term& address) const {
  llvm::SmallVector<Word, 4> offsets{0};
  const std::uint64_t step = std::uint64_t{1} << address.uniform.zeros_between_waves();
  for (std::uint64_t offset = step; is_of_any_wave && offset < segment_bytes; offset += step)
    offsets.push_back(static_cast<Word>(offset));
  return offsets;
}

/// The values of the uniform term that matter: it is taken to leave the first lane aligned, and
/// beyond that only its place within a bank does.
llvm::SmallVector<Word, 4> AccessTally::shifts_to_try(const Term& address, Word first) {
  if (!is_lds_) return offsets_of_waves(address);
  if (!address.uniform) return {0};
  const Word alignment = std::bit_ceil(static_cast<Word>(form.width));
  const Word step = Word{1} << address.uniform.zeros();
  assumes_alignment_ = assumes_alignment_ || step < alignment;
  const Word aligning = (0 - first - form.offsets[0]) & (alignment - 1) & ~(step - 1);
  llvm::SmallVector<Word, 4> shifts{aligning};
  for (Word more = std::max(step, alignment); more < bank_width; more += std::max(step, alignment))
    shifts.push_back(aligning + more);
  return shifts;
}

bool AccessTally::add_possible(const LaneAddresses& lanes, const BankCost& cost) {
  const auto rank = [&](int cycles, const LaneAddresses& each) {
    return std::pair(cycles, std::popcount(each.active));
  };
  const bool is_worst =
      cost.ways > most_.ways ||
      (cost.ways == most_.ways && rank(cost.cycles, lanes) > rank(worst_cycles_, worst_));
  if (is_worst) {
    worst_has_products_ = false;
    worst_ = lanes;
    worst_cycles_ = cost.cycles;
    most_.collision = cost.collision;
    most_.ideal_cycles = cost.ideal_cycles;
  }
  combine(most_, cost, std::ranges::max);
  if (disputed_rule_)
    disputed_ways_ = std::max(disputed_ways_, bank_cost(*disputed_rule_, form, lanes).ways);
  return is_worst;
}

void AccessTally::add_sample(const LaneAddresses& lanes, bool is_shifted) {
  // Addresses as they really are say more than those that lack a term.
  if (!samples.empty() && are_samples_shifted_ != is_shifted) {
    if (is_shifted) return;
    samples.clear();
    lacks_samples = false;
  }
  are_samples_shifted_ = is_shifted;
  const auto is_same = [&](const LaneAddresses& each) {
    return each.active == lanes.active && each.of == lanes.of;
  };
  if (lacks_samples || llvm::any_of(samples, is_same)) return;
  lacks_samples = samples.size() == budget::cure_samples;
  if (!lacks_samples) samples.push_back(lanes);
}

/// Waves and trips mostly move all addresses alike, by whole slots or segments, at the same cost.
bool AccessTally::repeats(const Execution& execution) {
  const Term& address = execution.address;
  if (address.cases > 1) return false;
  const LaneAddresses lanes = addresses_of(execution, 0, 0);
  const auto& numbers = lanes.of;
  const int zeros = is_lds_ ? address.uniform.zeros() : address.uniform.zeros_between_waves();
  const int first = std::countr_zero(execution.possible);
  const Word step = numbers[first] - last_.lanes.of[first];
  const auto differs = [&](int lane) { return numbers[lane] - last_.lanes.of[lane] != step; };
  if (last_.lanes.active == execution.possible && last_.sure == execution.sure &&
      last_.uniform_zeros == zeros && step % (is_lds_ ? form.slot() : segment_bytes) == 0 &&
      (lanes_where(wave_size_, differs) & execution.possible) == 0)
    return true;
  last_ = {lanes, execution.sure, zeros};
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

/// Hashes all that the address is, apart from a constant that is the same in every execution.
void AccessTally::identify(const Execution& execution) {
  const auto mix = [&](std::uint64_t word) {
    identity_.hash = Algebra::hash_names(identity_.hash, word);
  };
  const Term sum = sum_in(execution.address);
  if (!sum.is_sum()) {
    identity_.is_by_operands = true;
    identity_.is_known = identity_.is_known && execution.operands != 0;
    return mix(execution.operands);
  }
  const Word first = sum.at(std::countr_zero(execution.possible));
  if (!identity_.offset) identity_.offset = first;
  const auto mix_lanes = [&](const Word* numbers, Word origin) {
    std::uint64_t folded = execution.possible;
    if (numbers != nullptr)
      each_lane(execution.possible,
                [&](int lane) { folded = folded * 0x1'0000'01b3 + (numbers[lane] - origin); });
    mix(folded);
  };
  mix(sum.uniform.name + (first - *identity_.offset));
  mix_lanes(sum.lanes, first);
  if (execution.address.polynomial == nullptr) return;
  for (const Product& product : execution.address.polynomial->products()) {
    mix(product.factor.name);
    mix_lanes(product.coefficients, 0);
  }
}

void AccessTally::note_stride(const std::optional<RunTimeStride>& stride) {
  if (!std::exchange(has_noted_stride_, true)) common_stride_ = stride;
  if (common_stride_ != stride) common_stride_.reset();
}

int AccessTally::add(const Execution& execution) {
  is_scratch = is_scratch || execution.is_scratch;
  if (execution.possible == 0 || is_scratch) return 0;
  is_in_doubt = is_in_doubt || execution.is_in_doubt;
  if (is_in_doubt) return 0;
  assumes_signs = assumes_signs || execution.assumes_signs;
  assumes_range = assumes_range || execution.assumes_range;
  const Uniform shared = sum_in(execution.address).uniform;
  pointer_ =
      std::exchange(is_reached, true) ? common_pointer(pointer_, shared.pointer) : shared.pointer;
  if (!identity_.is_final) identify(execution);
  if (execution.keys == nullptr) return add_lanes(execution);

  // The active lanes are among those of one key. Any lone lane costs as much as another.
  int work = 0;
  bool has_lone_lane = false;
  Execution part = execution;
  for (const LaneBits lanes : partition(execution.possible, [&](int a, int b) {
         return execution.keys[a] == execution.keys[b];
       })) {
    if (std::has_single_bit(lanes) && std::exchange(has_lone_lane, true)) continue;
    part.possible = lanes;
    work += add_lanes(part);
  }
  return work;
}

int AccessTally::add_lanes(const Execution& execution) {
  const Term& address = execution.address;
  const bool has_products = address.polynomial != nullptr && !address.polynomial->is_masked();
  if (has_products && form.width != 0) return add_rows(execution);
  if (!std::has_single_bit(execution.possible)) note_stride(std::nullopt);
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
  return add_costs(execution);
}

/// Rows lie an unknown distance apart. In global memory they are taken to share no segment. In LDS
/// the distance does not matter as long as no group of lanes spans two rows.
int AccessTally::add_rows(const Execution& execution) {
  const Polynomial& address = *execution.address.polynomial;
  if (!std::has_single_bit(execution.possible))
    note_stride(stride_of(address, execution.possible, execution.symbols));
  const auto rows = rows_of(address, execution.possible);
  Execution of_sum = execution;
  of_sum.address = address.sum;
  if (is_lds_ || rows.size() == 1) {
    const auto groups_of = [&](LaneBits lanes) {
      return partition(lanes, [&](int a, int b) { return rule->group_of(a) == rule->group_of(b); })
          .size();
    };
    std::size_t groups = 0;
    const bool may_split = rule && !disputed_rule_ && form.width >= bank_width;
    for (const LaneBits row : rows) groups += may_split ? groups_of(row) : 0;
    if (rows.size() > 1 && (!may_split || groups > groups_of(execution.possible)))
      lost_ = worse_cause(lost_.value_or(Cause()), execution.address.cause);
    of_sum.address.uniform.wave_zeros = address.sum.uniform.zeros_between_waves();
    of_sum.address.uniform.bits = all_bits;
    return lost_ ? 1 : add_costs(of_sum);
  }
  if (lost_) return 1;

  for (const Word offset : offsets_of_waves(address.sum)) {
    LaneAddresses lanes = addresses_of(of_sum, 0, offset);
    Footprint all;
    for (const LaneBits row : rows) {
      lanes.active = row;
      const Footprint own = footprint_of(lanes, form.width);
      all = {all.segments + own.segments, all.bytes + own.bytes};
    }
    lanes.active = execution.possible;
    if (add_possible(lanes, segments_in(all))) worst_has_products_ = true;
  }
  combine(sure_, {.cycles = 1}, std::ranges::max);
  uncertainty_ = Uncertainty::runtime_stride;
  return 1;
}

int AccessTally::add_costs(const Execution& execution) {
  const Term& address = execution.address;
  const int first_lane = std::countr_zero(execution.possible);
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

}  // namespace gfxocc::machine
