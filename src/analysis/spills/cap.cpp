// The compiler leaves room for the waves of one whole workgroup, or for more if asked to. A code
// object keeps the workgroup bound but not that request. It shows only where it bites: the kernel
// spills, and yet stops at fewer registers than its bound allows.
#include "analysis/spills/cap.hpp"

#include "analysis/pressure/pressure.hpp"
#include "analysis/spills/moves.hpp"
#include "gfxocc/analysis.hpp"
#include "model/compiler_view.hpp"

namespace gfxocc::machine {
namespace {

bool spills_to(KernelCode& code, SpillKind kind) {
  return std::ranges::count(code.ask<find_spill_moves>(the_kernel).slots, kind) != 0;
}

/// The registers that the compiler took before it spilled; absent if it did not run out of them.
std::optional<int> exhausted_at(KernelCode& code, const Unit& unit) {
  const Kernel& kernel = code.kernel;
  if (spills_to(code, SpillKind::scratch)) return kernel.total_vgprs;
  if (!spills_to(code, SpillKind::agpr) || kernel.vgpr_spills <= 0 || !kernel.vgprs)
    return std::nullopt;
  // Of one file, half is set aside for AGPRs, and VGPRs spill when the other half is full.
  return unit.agprs == AgprFile::unified ? std::max(2 * *kernel.vgprs, *kernel.total_vgprs)
                                         : *kernel.total_vgprs;
}

/// Given room, the compiler schedules more at once and packs less tightly. That takes values that
/// come and go, which show as more spills than there are registers missing.
int slack(const Kernel& kernel, int needed) {
  constexpr int needed_per_spare = 20;  // Fitted; see bench/demand.py.
  const int missing = std::max(needed - *kernel.total_vgprs, 0);
  return std::clamp(kernel.vgpr_spills.value_or(0) - missing, 0, needed / needed_per_spare);
}

}  // namespace

std::optional<RegisterCap> register_cap_of(KernelCode& code, const std::optional<Demand>& demand) {
  const Kernel& kernel = code.kernel;
  const std::optional<RegisterCap> cap = cap_by_bound(kernel);
  if (!cap) return std::nullopt;
  const Compiler compiler = own_compiler_of(kernel);
  const Unit& unit = compiler.unit();
  const std::optional<int> taken = exhausted_at(code, unit);
  if (!taken) return cap;
  const int asked = compiler.waves_by_vgprs(*taken);
  const int left = compiler.max_vgprs(asked);
  // What lives across a call is spilled under any cap, and an unoptimised build spills at once.
  const bool is_full = (demand && demand->total_vgprs > left) ||
                       (code.calls().functions.size() == 1 && *taken > left - unit.vgprs.granule);
  if (!is_full || left >= cap->total_vgprs || left < *taken) return cap;
  return RegisterCap{left, RegisterCap::Cause::waves_per_eu, asked};
}

int unusable_registers(KernelCode& code, const RegisterDemand& demand) {
  const Kernel& kernel = code.kernel;
  if (!demand.cap || !spills_to(code, SpillKind::scratch)) return 0;
  const int room = demand.cap->total_vgprs - *kernel.total_vgprs;
  if (room >= compiled_unit_of(kernel).vgprs.granule) return 0;
  const auto& cause = code.ask<measure_pressure>().allocation;
  const int holes = cause && cause->kind == AllocationCause::Kind::holes ? cause->idle : 0;
  return holes + slack(kernel, demand.most->total_vgprs + holes);
}

}  // namespace gfxocc::machine
