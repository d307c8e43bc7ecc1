// What a tally comes to, once its executions are in: alone, or with the tally of the same access
// for any wave, for a typical launch, or for another shape.
#include "analysis/memory/tally.hpp"

namespace gfxocc::machine {
namespace {

auto gravity(const BankCost& cost) { return std::tuple(cost.ways, cost.cycles, cost.misaligned); }

}  // namespace

bool AccessTally::is_settled() const {
  // A run-time stride is reported only if every wave has it.
  return (lost_ && !common_stride_) || is_scratch || is_in_doubt;
}

bool AccessTally::covers(const AccessTally& any_wave) const {
  if (!any_wave.is_reached || !is_reached)
    return !is_reached && !any_wave.is_reached && !any_wave.is_in_doubt;
  if (lost_ || any_wave.lost_ || common_stride_ != any_wave.common_stride_) return false;
  if (is_lds_)
    return !any_wave.has_conflict() && !has_conflict() &&
           any_wave.assumes_alignment_ == assumes_alignment_;
  return any_wave.most_.cycles <= most_.cycles;
}

bool AccessTally::covers_cycles(const AccessTally& any_wave) const {
  return covers(any_wave) || (is_reached && any_wave.is_reached && !lost_ && !any_wave.lost_ &&
                              any_wave.most_.cycles <= most_.cycles && any_wave.least_ >= least_);
}

void AccessTally::finish_identity(const AccessTally& any_wave) {
  const Identity& other = any_wave.identity_;
  identity_.is_final = true;
  if (identity_.is_by_operands || !any_wave.is_reached) return;
  identity_.is_known = other.is_known;
  identity_.hash = Algebra::hash_names(
      identity_.hash, other.hash + (other.offset.value_or(0) - identity_.offset.value_or(0)));
}

bool AccessTally::may_be_sampled() const {
  return !is_lds_ && lost_ &&
         ((lost_->why >= Uncertainty::divergent && lost_->why <= Uncertainty::runtime_stride) ||
          lost_->why == Uncertainty::instruction);
}

bool AccessTally::take_sample(const AccessTally& typical, std::int32_t least_argument) {
  if (has_neighbours() && !typical.has_neighbours()) return false;
  if (!typical.has_cost()) return typical.is_reached;
  // A longer stride may be one of the arguments that were made up.
  std::optional<std::int32_t> stride = typical.constant_stride();
  if (stride && std::abs(std::int64_t{*stride}) >= least_argument) stride.reset();
  sample_ = {typical.most_, stride};
  pointer_ = typical.pointer_;
  return true;
}

void AccessTally::take_other_shape(const AccessTally& other) {
  constexpr int wasteful = 4;
  const auto verdict = [&](const AccessTally& each) {
    const BankCost& cost = each.sample_ ? each.sample_->cost : each.most_;
    if (is_lds_) return gravity(cost);
    return std::tuple(cost.cycles >= wasteful * cost.ideal_cycles ? 1 : 0, 0, false);
  };
  if (!other.is_reached || is_scratch) return;
  if (!is_reached) *this = other;
  const std::optional<std::int32_t> stride = constant_stride();
  stride_in_all_shapes_ = stride == other.constant_stride() ? stride : std::nullopt;
  is_for_many_shapes_ = true;
  is_in_doubt = is_in_doubt || other.is_in_doubt;
  samples.clear();
  if (common_stride_ != other.common_stride_) common_stride_.reset();
  if (is_unknown()) return;
  if (other.is_unknown()) {
    lost_ = other.lost_;
    sample_.reset();
  } else if (verdict(*this) != verdict(other)) {
    lose(Uncertainty::shape);
  } else if (other.sample_ && !sample_) {
    std::tie(lost_, sample_) = std::tie(other.lost_, other.sample_);
  } else if (other.most_.cycles > most_.cycles) {
    most_ = other.most_;
  }
}

std::optional<std::int32_t> AccessTally::constant_stride() const {
  if (is_for_many_shapes_) return stride_in_all_shapes_;
  if (sample_) return sample_->stride;
  if (!lost_ && !worst_has_products_) return stride_of(worst_);
  return common_stride_ && common_stride_->parts.empty() ? std::optional(common_stride_->constant)
                                                         : std::nullopt;
}

const RunTimeStride* AccessTally::run_time_stride() const {
  return common_stride_ && !common_stride_->parts.empty() && (lost_ || worst_has_products_)
             ? &*common_stride_
             : nullptr;
}

std::optional<BankCost> AccessTally::cost() const {
  if (is_unknown() || (is_lds_ && !rule)) return std::nullopt;
  return sample_ ? sample_->cost : most_;
}

void AccessTally::fill_common(MemoryInstruction& access) const {
  access.kind = form.kind;
  if (form.width != 0) access.width = form.width;
  if (run_time_stride() == nullptr) access.stride = constant_stride();
  if (lost_) {
    access.certainty = sample_ ? Certainty::sampled : Certainty::unknown;
    access.reason = lost_->why;
    if (lost_->address != 0) access.reason_address = lost_->address;
    return;
  }
  const bool is_exact = gravity(most_) == gravity(sure_);
  access.certainty = is_exact && !is_for_many_shapes_ ? Certainty::exact : Certainty::up_to;
  if (access.certainty == Certainty::up_to)
    access.reason = is_for_many_shapes_ ? Uncertainty::shape : uncertainty_;
}

void AccessTally::fill(LdsAccess& access, bool keeps_lanes) const {
  fill_common(access);
  access.cost = cost();
  if (!access.cost) return;
  access.min_cycles = least_cycles();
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
  if (pointer_ != Pointer::none && pointer_ < Pointer::maybe_lds)
    access.base_argument = static_cast<int>(pointer_) - 1;
  const std::optional<BankCost> known = cost();
  if (!known) return;
  access.segments = known->cycles;
  access.ideal_segments = known->ideal_cycles;
}

}  // namespace gfxocc::machine
