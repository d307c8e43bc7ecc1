#include "model/spill_weight.hpp"

#include <algorithm>
#include <climits>

#include "gfxocc/spills.hpp"

namespace gfxocc {
namespace {

bool is_loop_spill(const Spill& spill) {
  return spill.kind == SpillKind::scratch && spill.loop_depth > 0;
}

/// Counts from damaged input may be near the end of their type.
void add_up_to_limit(int& sum, int more) { sum += std::min(more, INT_MAX - sum); }

}  // namespace

std::optional<int> loop_spills(const Kernel& kernel) {
  if (kernel.spill_code) {
    int count = 0;
    for (const Spill& spill : kernel.spill_code->spills)
      if (is_loop_spill(spill)) count += spill.stores + spill.loads;
    return count;
  }
  return kernel.scratch_bytes == 0 && !kernel.uses_scratch() ? std::optional(0) : std::nullopt;
}

SpillWeight::SpillWeight(const Kernel& kernel)
    : loop_spills(gfxocc::loop_spills(kernel).value_or(0)),
      scratch_bytes(kernel.scratch_bytes.value_or(0)),
      dynamic_stack(kernel.dynamic_stack == true),
      sgprs_in_lanes(kernel.sgpr_spills.value_or(0)) {
  const bool has_no_scratch = kernel.scratch_bytes == 0 && !dynamic_stack;
  (has_no_scratch ? vgprs_in_agprs : vgprs_in_scratch) = kernel.vgpr_spills.value_or(0);
  if (loop_spills == 0) return;
  for (const Spill& spill : kernel.spill_code->spills)
    if (is_loop_spill(spill)) deepest_loop = std::max(deepest_loop, spill.loop_depth);
}

SpillWeight& SpillWeight::operator+=(const SpillWeight& other) {
  deepest_loop = std::max(deepest_loop, other.deepest_loop);
  dynamic_stack |= other.dynamic_stack;
  scratch_bytes += other.scratch_bytes;
  for (int SpillWeight::* count : {&SpillWeight::loop_spills, &SpillWeight::vgprs_in_scratch,
                                   &SpillWeight::vgprs_in_agprs, &SpillWeight::sgprs_in_lanes})
    add_up_to_limit(this->*count, other.*count);
  return *this;
}

}  // namespace gfxocc
