// From a kernel's trips to their prices, and through the SIMD to their cycles.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "analysis/cycles/hot_code.hpp"
#include "analysis/cycles/remedy.hpp"
#include "analysis/cycles/simd.hpp"

namespace gfxocc::machine {

/// What a remedy does to one instruction.
struct Alteration {
  bool is_removed = false;
  bool is_simplified = false;
  bool is_ideal = false;
  bool is_hidden = false;
  bool is_widened = false;
  int width = 0;  ///< Bytes for each lane, of an access that others are merged into.
  bool operator==(const Alteration&) const = default;
};

using Alterations = llvm::DenseMap<const Instruction*, Alteration>;

Alterations alterations_of(const Remedy& remedy);

struct Conditions {
  double waves_per_simd = 1;  ///< Above 1, a fraction counts as a whole wave.
  double latency_factor = 1;  ///< For vector memory.
  auto operator<=>(const Conditions&) const = default;
};

/// What a step is, whatever the conditions.
struct StepFacts {
  IssueCost issue;
  std::uint8_t reads_from = 0;  ///< See `Price`.

  // Of an access to LDS or to vector memory.
  int width = 0;  ///< Bytes for each lane.
  /// Bank cycles in LDS, and segments in vector memory. An unknown address costs its ideal.
  int cost = 0;
  int ideal_cost = 0;
  bool has_unknown_address = false;
};

class CycleModel {
 public:
  /// Null on a target without rules, and for a kernel that does not launch.
  static std::unique_ptr<CycleModel> of(KernelCode& code);
  CycleModel(KernelCode& code, const CycleRules& rules, double waves_per_simd);

  [[nodiscard]] const CycleRules& rules() const { return rules_; }
  [[nodiscard]] Conditions as_launched() const { return {waves_per_simd_}; }
  [[nodiscard]] Residents residents(const Conditions& conditions) const;

  // Of one instruction, wherever it stands.
  StepFacts facts(const PathStep& step);
  /// What it needs of its pipe after an alteration, over what it needs now.
  double cost_ratio(const PathStep& step, const Alteration& alteration);

  // A trip is a place in the result of `find_trips`.
  const std::vector<StepFacts>& facts(std::size_t trip);
  std::vector<Price> prices(std::size_t trip, const Conditions& conditions,
                            const Alterations& alterations = Alterations());
  /// Of the code as it is, which is worked out once.
  double per_trip(std::size_t trip, const Conditions& conditions);
  double per_trip(std::size_t trip, const Conditions& conditions, const Alterations& alterations);
  /// A bound from below, which takes no run.
  double least_per_trip(std::size_t trip, const Conditions& conditions,
                        const Alterations& alterations = Alterations());

 private:
  KernelCode& code_;
  const CycleRules& rules_;
  double waves_per_simd_;
  const std::vector<Trip>& trips_;
  std::vector<std::vector<StepFacts>> facts_;
  std::map<std::pair<std::size_t, Conditions>, double> per_trip_;
};

inline CycleModel* model_of(KernelCode& code) { return code.ask<CycleModel::of>().get(); }

}  // namespace gfxocc::machine
