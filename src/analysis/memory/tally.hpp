// What one memory instruction costs, over all the waves and trips in which it is seen.
#pragma once

#include <vector>

#include "analysis/memory/lanes/executor.hpp"
#include "analysis/memory/patterns.hpp"

namespace gfxocc::machine {

/// What makes a `RelativeAddress`.
struct Identity {
  std::uint64_t hash = 0;
  std::optional<Word> offset;   ///< The first lane's number in the first execution.
  bool is_by_operands = false;  ///< The address is unknown, so its registers stand for it.
  bool is_known = true;
  bool is_final = false;
};

class AccessTally {
 public:
  /// `is_lds` tells which side of the instruction is meant, if it may have two.
  AccessTally(const Operation& operation, bool is_lds, const Target& chip, int wave_size);

  /// Returns the work that it took, in waves of addresses.
  int add(const Execution& execution);
  void lose(Uncertainty why);

  // verdict.cpp

  /// Then no further wave can change its cost.
  [[nodiscard]] bool is_settled() const;
  [[nodiscard]] bool is_unknown() const { return lost_ && !sample_; }
  [[nodiscard]] bool has_cost() const { return worst_cycles_ >= 0; }
  [[nodiscard]] bool has_conflict() const {
    return is_lds_ && (most_.cycles > most_.ideal_cycles || disputed_ways_ > 1);
  }
  /// Whether the formula for any wave shows that none costs more than those that were added.
  [[nodiscard]] bool covers(const AccessTally& any_wave) const;
  /// Likewise, that none takes more cycles in LDS and none fewer.
  [[nodiscard]] bool covers_cycles(const AccessTally& any_wave) const;
  /// Later waves are followed for only some accesses, so they must not enter the identity.
  void finish_identity(const AccessTally& any_wave);
  /// Whether the address is unknown only for want of the launch's numbers.
  [[nodiscard]] bool may_be_sampled() const;
  /// Whether some execution had several lanes. A lone one does not show how far apart they lie.
  [[nodiscard]] bool has_neighbours() const { return has_noted_stride_; }
  /// Returns false if the launch has told nothing, so that another is worth a try.
  bool take_sample(const AccessTally& typical, std::int32_t least_argument);
  /// Keeps what holds under both shapes.
  void take_other_shape(const AccessTally& other);

  [[nodiscard]] const Identity& identity() const { return identity_; }
  /// Null unless every execution has the same one.
  [[nodiscard]] const RunTimeStride* run_time_stride() const;
  /// The most that an execution costs, if that is known. For global memory, `cycles` counts
  /// segments.
  [[nodiscard]] std::optional<BankCost> cost() const;
  [[nodiscard]] int least_cycles() const { return least_.value_or(0); }
  void fill(LdsAccess& access, bool keeps_lanes) const;
  void fill(GlobalAccess& access) const;

  LdsInstruction form;
  std::optional<BankRule> rule;
  bool is_filled = false;  ///< By a load straight to LDS.
  bool is_of_any_wave = false;
  bool is_scratch = false;
  bool is_reached = false;
  // As in `Execution`, for any of them.
  bool is_in_doubt = false;
  bool assumes_signs = false;
  bool assumes_range = false;
  ByteCount extent = 0;                ///< Of what it surely accesses in LDS.
  std::vector<LaneAddresses> samples;  ///< Waves' addresses, as the cure tries them.
  bool lacks_samples = false;          ///< There were more than `budget::cure_samples`.

 private:
  void identify(const Execution& execution);
  int add_lanes(const Execution& execution);
  int add_rows(const Execution& execution);
  int add_costs(const Execution& execution);
  void note_stride(const std::optional<RunTimeStride>& stride);
  [[nodiscard]] std::optional<std::int32_t> constant_stride() const;
  /// The same measures serve both kinds: for global memory, `cycles` counts segments.
  [[nodiscard]] BankCost cost_of(const LaneAddresses& lanes) const;
  [[nodiscard]] llvm::SmallVector<Word, 4> offsets_of_waves(const Term& address) const;
  [[nodiscard]] llvm::SmallVector<Word, 4> shifts_to_try(const Term& address, Word first);
  /// Of the case that starts at `first`; 0 in the inactive lanes.
  [[nodiscard]] LaneAddresses addresses_of(const Execution& execution, int first, Word shift) const;
  bool repeats(const Execution& execution);
  /// Returns whether it is the worst so far.
  bool add_possible(const LaneAddresses& lanes, const BankCost& cost);
  void add_sample(const LaneAddresses& lanes, bool is_shifted);
  void fill_common(MemoryInstruction& access) const;

  bool is_lds_;
  int wave_size_;
  std::optional<BankRule> disputed_rule_;
  std::optional<Cause> lost_;
  Uncertainty uncertainty_ = Uncertainty::active_lanes;
  bool assumes_alignment_ = false;
  bool are_samples_shifted_ = false;  ///< They lack a uniform term.
  BankCost most_{.ways = 0};          ///< No execution costs more.
  BankCost sure_{.ways = 0};          ///< Some execution costs this much.
  std::optional<int> least_;
  int disputed_ways_ = 0;
  LaneAddresses worst_;
  int worst_cycles_ = -1;
  bool worst_has_products_ = false;  ///< Then `worst_` lacks them.

  bool has_noted_stride_ = false;
  std::optional<RunTimeStride> common_stride_;
  Pointer pointer_ = Pointer::none;
  Identity identity_;
  bool is_for_many_shapes_ = false;
  std::optional<std::int32_t> stride_in_all_shapes_;

  struct Typical {
    BankCost cost;
    std::optional<std::int32_t> stride;
  };
  std::optional<Typical> sample_;

  /// What was last costed, if it had one case.
  struct Pattern {
    LaneAddresses lanes;
    LaneBits sure = 0;
    int uniform_zeros = 0;
  } last_;
};

}  // namespace gfxocc::machine
