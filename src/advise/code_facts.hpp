// What a rule can ask of a kernel's machine code. Each answer is null if there is no such code.
#pragma once

#include "gfxocc/assessment.hpp"
#include "gfxocc/demand.hpp"
#include "gfxocc/kernel.hpp"
#include "gfxocc/loops.hpp"
#include "gfxocc/memory.hpp"
#include "gfxocc/saving.hpp"

namespace gfxocc::advising {

// A cure must save more to be worth its price where that is more than a line's edit.
/// It rearranges the indices, the loads or the data's layout; or it is cheaper arithmetic, which
/// costs accuracy or fixes a size that was an argument.
inline constexpr double least_share_for_rework = 0.15;
/// It is another algorithm, or divides the work among the threads anew.
inline constexpr double least_share_for_a_rewrite = 1.0 / 3;

/// How the code would differ after a cure.
struct Cured {
  bool has_no_spills = false;
  bool has_no_private_scratch = false;
  std::vector<std::uint64_t> ideal_accesses{};  ///< By address: no conflict, or no stride.
  bool has_no_stride = false;                   ///< Those accesses are to global memory.
  std::vector<std::uint64_t> removed_accesses{};
  std::optional<double> waves_per_simd{};
  std::optional<double> least_share{};  ///< One of the above, if the cure has such a price.
};

struct Subject;

/// This class answers from the results that a kernel has kept. A scan overrides it with one that
/// works each answer out when it is first asked for, so a rule should ask only once the counts
/// have given it a reason.
class CodeFacts {
 public:
  explicit CodeFacts(const Kernel& kernel) : kernel_(kernel) {}
  CodeFacts(const CodeFacts&) = delete;
  CodeFacts& operator=(const CodeFacts&) = delete;
  virtual ~CodeFacts() = default;

  virtual Location definition() { return kernel_.definition; }
  virtual bool is_in_system_header(const Location& /*line*/) { return false; }
  /// For an instruction and its line, the nearest line outside system headers that leads to it.
  virtual Location users_line(const Location& own, std::uint64_t /*address*/) { return own; }
  /// Whether the kernel's only effects are those of `assert` and `printf`.
  virtual bool only_checks() { return false; }
  /// Whether an answer so far was cut short.
  virtual bool reached_a_budget() { return false; }
  virtual Calling calling() { return kernel_.pressure ? kernel_.pressure->calling : Calling::none; }
  /// Whether any code runs more than once, other than to poll or to reach a trap.
  virtual bool has_hot_loop() {
    return kernel_.loops &&
           std::ranges::any_of(kernel_.loops->all, [](const LoopFacts& l) { return l.runs > 1; });
  }
  virtual const SpillCode* spill_code() { return kernel_.spill_code.get(); }
  virtual const Pressure* pressure() {
    return kernel_.pressure && !kernel_.pressure->before_allocation ? kernel_.pressure.get()
                                                                    : nullptr;
  }
  virtual const RegisterDemand* demand() { return kernel_.demand.get(); }
  virtual const Loops* loops() { return kernel_.loops.get(); }
  virtual const Memory* memory() { return kernel_.memory.get(); }
  /// It runs the model of cycles, so ask once for each piece of advice.
  virtual Saving saving(const Cured& /*cured*/) { return {}; }

  /// Adds what the rule for that code finds, which is one of those that read instructions.
  virtual void apply_rule(AdviceCode code, const Subject& /*s*/, std::vector<Advice>& pieces) {
    for (Advice& piece : pieces_of(kernel_, /*with_minor=*/true))
      if (piece.code == code) pieces.push_back(std::move(piece));
  }

 private:
  const Kernel& kernel_;
};

}  // namespace gfxocc::advising
