// A minimum of waves that LDS rules out. The compiler drops it for static LDS; for dynamic LDS, of
// which it knows nothing, it gives up registers in vain.
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {

void advise_on_unreachable_waves(const Subject& s, Pieces& pieces) {
  const std::optional<int> asked = s.kernel.min_waves_per_eu;
  if (!asked || !s.now.launchable() || *asked <= s.waves_by_lds() || *asked > s.unit.wave_slots ||
      includes(pieces, AdviceCode::relax_waves_per_eu))
    return;
  Advice& advice =
      pieces.emplace_back(s.about_kernel(AdviceCode::unreachable_waves_per_eu, Basis::computed));
  const int workgroups = ceil_div(*asked * s.unit.simds, s.unit.waves_in(s.usage.workgroup_size));
  advice.finding = concat("The kernel asks for ", *asked,
                          " waves per SIMD, but its LDS leaves room for ", s.waves_by_lds());
  advice.evidence = {concat("A workgroup takes ", s.usage.lds_bytes, " bytes of LDS. For ", *asked,
                            " waves to fit, it could take at most ",
                            budget(s.unit, workgroups, s.usage.workgroup_size).lds_bytes, ".")};
  advice.change.min_waves_per_eu = s.waves_by_lds();
  advice.remedy = concat("Ask only for the waves that fit. To have more, take less LDS: ",
                         dialect_of(s.kernel).less_lds, ".", unless_size_is_known(s));
  advice.edit = spelling_of(s, advice.change);
  advice.outcome =
      "the same waves as now, and leaves the compiler the registers that it held back for more";
}

}  // namespace gfxocc::advising
