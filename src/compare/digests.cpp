#include "compare/digests.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace gfxocc {
namespace {

constexpr double clearly_more_reuse = 1.25;
/// Within this, two estimates or two amounts of work count as alike.
constexpr double margin = 1.1;

int order(double before, double after, double factor) {
  return (after > before * factor ? 1 : 0) - (before > after * factor ? 1 : 0);
}

bool is_about_counts(AdviceCode code) {
  using enum AdviceCode;
  return llvm::is_contained({cannot_launch, lower_workgroup_bound, relax_waves_per_eu,
                             sched_strategy, spills_in_loop, spills, private_array, callee,
                             next_level, workgroup_size, unreachable_waves_per_eu, low_occupancy},
                            code);
}

/// Whether a build may have the fault although no rule reports it there.
bool may_be_hidden(AdviceCode code, const Kernel& having, const Kernel& lacking) {
  using enum AdviceCode;
  // No other rule looks at a build without optimisation.
  if (lacking.digest->find(unoptimised) != nullptr) return true;
  // Earlier loads take registers, and gain nothing where other waves fill the gaps. So these rules
  // keep quiet for such counts, whatever the loads do, and the counts are compared anyway.
  const auto waves = [](const Kernel& each) {
    return each.occupancy ? each.occupancy->waves_per_simd : 0;
  };
  if (code == serial_loads) return lacking.vgpr_spills > 0;
  if (code == no_prefetch) return lacking.vgpr_spills > 0 || waves(lacking) > waves(having);
  // A fault whose address has only become unknown has not gone.
  if (code == lds_conflict || code == lds_misaligned)
    return lacking.digest->hot.unknown_lds > having.digest->hot.unknown_lds;
  return code == strided_global &&
         lacking.digest->hot.unknown_global > having.digest->hot.unknown_global;
}

}  // namespace

std::vector<AdviceCode> faults_of(const Kernel& kernel) {
  std::vector<AdviceCode> codes;
  if (!kernel.digest) return codes;
  for (const KnownFault& fault : kernel.digest->faults)
    if (!fault.is_minor && !is_about_counts(fault.code)) codes.push_back(fault.code);
  return codes;
}

std::vector<AdviceCode> faults_beyond(const Kernel& one, const Kernel& other) {
  std::vector<AdviceCode> codes = faults_of(one);
  std::erase_if(codes, [&](AdviceCode code) {
    return other.digest->find(code) != nullptr ||
           llvm::is_contained(other.digest->unjudged, code) || may_be_hidden(code, one, other);
  });
  return codes;
}

int compare_reuse(const HotCode& before, const HotCode& after) {
  if (before.unit != after.unit || before.work_per_byte == 0 || after.work_per_byte == 0) return 0;
  return order(before.work_per_byte, after.work_per_byte, clearly_more_reuse);
}

int compare_for_work(const HotCode& before, const HotCode& after, double HotCode::* count) {
  if (before.unit != after.unit || before.work == 0 || after.work == 0)
    return order(before.*count, after.*count, 1);
  return order(before.*count / before.work, after.*count / after.work, 1);
}

bool has_same_tile(const Kernel& one, const Kernel& other) {
  const HotCode& left = one.digest->hot;
  const HotCode& right = other.digest->hot;
  return left.unit == right.unit && order(left.work_per_byte, right.work_per_byte, margin) == 0;
}

CyclesOrder compare_cycles(const Kernel& before, const Kernel& after) {
  const HotCode& old_code = before.digest->hot;
  const HotCode& new_code = after.digest->hot;
  if (!old_code.busy_valu || !new_code.busy_valu)
    return {.why_not = "there is no estimate for one of the builds"};
  if (!old_code.cycles || !new_code.cycles)
    return {.why_not =
                "the hot code does no work that can be counted, makes a call, or has trips that "
                "differ"};
  if (old_code.unit != new_code.unit) return {.why_not = "the builds do different kinds of work"};
  // A new workgroup or tile changes the grid and what the caches hold, which the model cannot see.
  if (before.workgroup_size != after.workgroup_size)
    return {.why_not = "the workgroup's size differs"};
  if (old_code.unit == WorkUnit::matrix_flops && !has_same_tile(before, after))
    return {.why_not = "the tile's size differs"};

  const auto in_run = [&](std::optional<double> HotCode::* cycles) {
    return order((old_code.*cycles).value_or(0), (new_code.*cycles).value_or(0), margin);
  };
  const int sign = in_run(&HotCode::cycles);
  const bool is_firm = in_run(&HotCode::cycles_fast_memory) == sign &&
                       in_run(&HotCode::cycles_slow_memory) == sign &&
                       in_run(&HotCode::cycles_worst_addresses) == sign;
  if (is_firm || sign == 0) return {sign};
  return {.why_not =
              "which build is ahead depends on the latency of memory, or on unknown addresses"};
}

}  // namespace gfxocc
