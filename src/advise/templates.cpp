#include "advise/templates.hpp"

#include <bit>

#include "advise/spilling.hpp"
#include "gfxocc/assessment.hpp"
#include "model/words.hpp"

namespace gfxocc::advising {
namespace {

bool is_at_the_declaration(const SourceChange& change) {
  return change.max_workgroup_size || change.min_waves_per_eu;
}

}  // namespace

bool shares_its_declaration(const Subject& s) {
  return s.kernel.assessment && s.kernel.assessment->instantiations.count > 1;
}

std::optional<SourceChange> setting_for_all(const Subject& s) {
  if (!shares_its_declaration(s) || !s.kernel.declared_workgroup_size) return std::nullopt;
  const Instantiations& all = s.kernel.assessment->instantiations;
  // Where only some launches are given, the others are likely to differ.
  if (all.bounds_differ || (all.largest_launch && all.has_unknown_launch)) return std::nullopt;

  SourceChange change{.min_waves_per_eu = 1};
  int bound = s.kernel.declared_workgroup_size->max;
  const auto offer = [&](int lower) {
    if (vgprs_allowed(s, bound) < all.most_vgprs &&
        vgprs_allowed(s, lower) > vgprs_allowed(s, bound))
      change.max_workgroup_size = bound = lower;
  };
  const int least = all.largest_launch.value_or(s.unit.wave_size);
  for (int lower = static_cast<int>(std::bit_floor(static_cast<unsigned>(bound))); lower > least;
       lower /= 2)
    offer(lower);
  offer(least);
  return change;
}

bool is_right_for_all(const Subject& s, const SourceChange& change) {
  if (!shares_its_declaration(s) || !is_at_the_declaration(change)) return true;
  const std::optional<SourceChange> common = setting_for_all(s);
  return common && change.max_workgroup_size == common->max_workgroup_size &&
         change.min_waves_per_eu.value_or(1) == 1;
}

std::string remark_on_instantiations(const Subject& s, const SourceChange& change) {
  if (!shares_its_declaration(s) || !is_at_the_declaration(change)) return "";
  const int count = s.kernel.assessment->instantiations.count;
  if (is_right_for_all(s, change))
    return concat(" The line is shared by the ", count,
                  " instantiations of this template, and is the same for all of them.");
  return concat(" That holds for this instantiation alone. The template has ", count,
                ", which one constant could harm, so compute the value from its parameters.");
}

}  // namespace gfxocc::advising
