// A Triton kernel as its author can change it: by the options of its launch.
#pragma once

#include <vector>

#include "advise/rules.hpp"
#include "model/triton.hpp"

namespace gfxocc::advising::triton {

using Changes = std::vector<SourceChange>;
using Builds = std::vector<const Trial*>;

class Tuning {
 public:
  explicit Tuning(const Subject& subject);

  const Subject& s;
  /// Without a cache entry, only the warps are known, and the program is empty.
  const TritonOptions options;
  const TritonProgram program;

  /// Whether Triton has built the entry again, so that advice can rest on its results.
  [[nodiscard]] bool is_proved() const { return !s.trials.empty(); }

  /// Those of the changes that Triton has built and that can launch, in the same order. A remedy
  /// says which builds it needs by calling this, whether there are any yet or not.
  Builds builds_of(const Changes& changes);
  [[nodiscard]] const Changes& wanted() const { return wanted_; }

  [[nodiscard]] TritonOptions options_after(const SourceChange& change) const;
  [[nodiscard]] int threads_of(int warps) const { return warps * s.unit.wave_size; }
  [[nodiscard]] int most_warps() const { return max_workgroup_size / s.unit.wave_size; }

  /// The VGPRs that the compiler may take with these options.
  [[nodiscard]] int vgpr_cap(int warps, int waves_per_eu = 0) const;
  /// The values of `waves_per_eu` that LDS lets in, from the highest down. Of those that give the
  /// same cap, only the highest.
  [[nodiscard]] std::vector<int> wave_levels(int warps) const;

  // An option is offered only where it acts.
  [[nodiscard]] bool can_change_warps() const { return !program.has_fixed_layouts; }
  [[nodiscard]] bool can_change_stages() const;
  /// Each lower number of stages, from the highest down.
  [[nodiscard]] Changes fewer_stages() const;
  /// Another size of matrix instruction, if there is one to choose.
  [[nodiscard]] std::optional<SourceChange> other_matrix_size() const;
  /// That, and the other `kpack`.
  [[nodiscard]] Changes matrix_options() const;

 private:
  Changes wanted_;
};

/// Whether a build has neither heavier spills nor fewer waves than the kernel has now. Only a cure
/// for a graver fault may give those up, and so advice that is followed comes to an end.
bool costs_nothing(const Tuning& t, const Trial& trial);

/// The first piece with one of these codes, which is taken out of `pieces` with all its like.
std::optional<Advice> take_piece(Pieces& pieces, std::initializer_list<AdviceCode> codes);

}  // namespace gfxocc::advising::triton
