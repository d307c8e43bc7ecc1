// What every rule asks of a kernel.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "advise/code_facts.hpp"
#include "gfxocc/advise.hpp"
#include "gfxocc/analysis.hpp"

namespace gfxocc::advising {

enum class Reach : std::uint8_t { worthwhile, any };

enum class Fault : std::uint8_t { scratch, access };

/// A kernel that has an occupancy.
struct Subject {
  const Kernel& kernel;
  CodeFacts& code;
  std::span<const Trial> trials{};
  Reach reach = Reach::worthwhile;

  const Occupancy& now = *kernel.occupancy;
  Unit unit = unit_of(kernel);
  Usage usage = usage_of(kernel);

  /// A bound says only that no launch is larger.
  [[nodiscard]] bool size_is_known() const;
  /// As with `reqd_work_group_size`: no launch can have another.
  [[nodiscard]] bool requires_its_size() const;
  [[nodiscard]] bool has_compiler() const { return kernel.language != Language::assembly; }
  /// The waves that the fullest SIMD would hold if LDS were the only limit.
  [[nodiscard]] int waves_by_lds() const;
  /// Unknown where LDS that is not given may hold them back.
  [[nodiscard]] std::optional<double> waves_with(const Usage& changed) const;
  [[nodiscard]] Usage with_vgprs(int total_vgprs) const;
  /// Whether so many more waves are worth an edit.
  [[nodiscard]] bool is_worth(double waves_per_simd) const;

  /// Whether code that runs so often does the kernel's work, as opposed to setting it up.
  [[nodiscard]] bool is_hot(double runs) const;
  /// Ranks `advice` by where its fault is, and by what that costs each time.
  void weigh(Advice& advice, Fault fault, double runs, double cost) const;
  /// Gives `advice` the share of the cycles that its cure could save, which may make it minor.
  void rate(Advice& advice, const Cured& cured) const;
  /// Likewise, where the cure is the waves that the advice gives.
  void rate_by_waves(Advice& advice) const;
  /// Advice that is placed at the kernel's definition.
  [[nodiscard]] Advice about_kernel(AdviceCode code, Basis basis) const;
};

inline void set_share(Advice& advice, const Saving& saving) {
  advice.share = saving.share;
  advice.is_minor = saving.is_minor;
  advice.share_is_measured = saving.is_measured;
}

/// For a small fault outside the hot code, of whose cycles it can therefore save none.
inline void make_minor(Advice& advice) {
  advice.share = 0;
  advice.is_minor = true;
}

}  // namespace gfxocc::advising
