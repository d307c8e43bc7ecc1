#include "sweep/score.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include "compare/digests.hpp"

namespace gfxocc {
namespace {

/// Whether `test` holds for the two builds of any kernel, where both have a digest.
bool any_kernel(const Score& one, const Score& other, const auto& test) {
  return one.kernels.size() == other.kernels.size() &&
         llvm::any_of(llvm::zip(one.kernels, other.kernels), [&](const auto& pair) {
           const auto& [left, right] = pair;
           return left->digest && right->digest && test(*left, *right);
         });
}

bool has_fault_beyond(const Score& one, const Score& other) {
  return any_kernel(one, other, [](const Kernel& left, const Kernel& right) {
    return !faults_beyond(left, right).empty();
  });
}

bool has_less_reuse(const Score& one, const Score& other) {
  return any_kernel(one, other, [](const Kernel& left, const Kernel& right) {
    return compare_reuse(right.digest->hot, left.digest->hot) < 0;
  });
}

bool has_fewer_cycles(const Score& one, const Score& other) {
  return any_kernel(one, other, [](const Kernel& left, const Kernel& right) {
    return compare_cycles(right, left).sign < 0;
  });
}

}  // namespace

bool Score::does_same_work(const Score& other) const {
  return !any_kernel(*this, other, std::not_fn(has_same_tile));
}

std::string_view Score::advantage_over(const Score& other) const {
  if ((spills.loop_spills > 0) != (other.spills.loop_spills > 0))
    return spills.loop_spills == 0 ? "no spills in a loop" : "";
  // A small tile has fewer faults and fewer spills only because it does less.
  const bool is_faultier = has_fault_beyond(*this, other) && !has_less_reuse(other, *this);
  const bool is_cleaner = has_fault_beyond(other, *this) && !has_less_reuse(*this, other);
  if (is_faultier || is_cleaner) return is_faultier ? "" : "fewer faults";
  if (!does_same_work(other) || has_fewer_cycles(other, *this)) return "";
  if (has_fewer_cycles(*this, other)) return "fewer estimated cycles for the same work";
  if (work_items < other.work_items || spills > other.spills || ties(other)) return "";
  return work_items > other.work_items ? "more waves" : "lighter spills";
}

std::optional<Score> score_of(const Kernel& kernel) {
  if (!kernel.occupancy || !kernel.occupancy->launchable() || !kernel.spills()) return std::nullopt;
  return Score{kernel.resident_work_items(), SpillWeight(kernel), {&kernel}};
}

Placing placing_of(const Score& score, std::span<const Score* const> all) {
  const auto is_beaten = [&](const Score& one) {
    return llvm::any_of(all,
                        [&](const Score* other) { return !other->advantage_over(one).empty(); });
  };
  const bool is_out = is_beaten(score);
  bool is_best = !is_out;
  bool all_do_same_work = true;
  std::size_t cleaner_rivals = 0;
  llvm::SmallSetVector<llvm::StringRef, 4> reasons;
  for (const Score* other : all) {
    const bool is_same_work = score.does_same_work(*other);
    all_do_same_work &= is_same_work;
    is_best = is_best && (is_same_work || is_beaten(*other));
    cleaner_rivals += has_fault_beyond(score, *other) ? 1 : 0;
    if (const std::string_view reason = score.advantage_over(*other); !reason.empty())
      reasons.insert(reason);
    else if (score.work_items > other->work_items)
      reasons.insert("more waves");
    else if (score.spills < other->spills)
      reasons.insert("lighter spills");
  }
  Placing placing{.order = {!is_best, is_out, cleaner_rivals, score.spills,
                            all_do_same_work ? -score.work_items : 0}};
  if (is_best) placing.why_best = reasons.empty() ? "none does better" : llvm::join(reasons, ", ");
  return placing;
}

}  // namespace gfxocc
