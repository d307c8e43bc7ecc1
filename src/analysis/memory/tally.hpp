// What one memory instruction costs, over all the waves and trips in which it is seen.
#pragma once

#include <vector>

#include "analysis/memory/lanes/executor.hpp"

namespace gfxocc::machine {

/// A wave's addresses, as the cure tries them.
struct Sample {
  LaneAddresses lanes;
  bool is_shifted = false;  ///< They lack a uniform term.
};

class AccessTally {
 public:
  AccessTally(const Operation& operation, const Target& chip, int wave_size);

  /// Returns the work that it took, in waves of addresses.
  int add(const Execution& execution);
  void lose(Uncertainty why) { lost_ = Cause{why}; }

  /// Then no further wave can change its cost.
  [[nodiscard]] bool is_settled() const { return lost_ || is_scratch; }

  void fill(LdsAccess& access, bool keeps_lanes) const;
  void fill(GlobalAccess& access) const;

  LdsInstruction form;
  std::optional<BankRule> rule;
  bool is_scratch = false;
  bool is_reached = false;
  ByteCount extent = 0;  ///< Of what it surely accesses in LDS.
  std::vector<Sample> samples;
  bool lacks_samples = false;  ///< There were more than `budget::cure_samples`.

 private:
  /// The same measures serve both kinds: for global memory, `cycles` counts segments.
  [[nodiscard]] BankCost cost_of(const LaneAddresses& lanes) const;
  [[nodiscard]] llvm::SmallVector<Word, 4> shifts_to_try(const Term& address, Word first);
  /// Of the case that starts at `first`; 0 in the inactive lanes.
  [[nodiscard]] LaneAddresses addresses_of(const Execution& execution, int first, Word shift) const;
  bool repeats(const Execution& execution);
  void add_possible(const LaneAddresses& lanes, const BankCost& cost);
  void add_sample(const LaneAddresses& lanes, bool is_shifted);
  void fill_common(MemoryInstruction& access) const;

  bool is_lds_;
  int wave_size_;
  std::optional<BankRule> disputed_rule_;
  std::optional<Cause> lost_;
  Uncertainty uncertainty_ = Uncertainty::active_lanes;
  bool assumes_alignment_ = false;
  BankCost most_{.ways = 0};  ///< No execution costs more.
  BankCost sure_{.ways = 0};  ///< Some execution costs this much.
  std::optional<int> least_;
  int disputed_ways_ = 0;
  LaneAddresses worst_;
  int worst_cycles_ = -1;

  /// What was last costed, if it had one case.
  struct Pattern {
    LaneAddresses lanes;
    LaneBits sure = 0;
    int uniform_zeros = 0;
  } last_;
};

}  // namespace gfxocc::machine
