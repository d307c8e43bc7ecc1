#include "model/alternatives.hpp"

#include <cmath>
#include <set>

#include "gfxocc/analysis.hpp"
#include "model/note_code.hpp"
#include "model/words.hpp"

namespace gfxocc {

std::vector<SizeAlternative> size_alternatives(const Kernel& kernel) {
  const Unit unit = unit_of(kernel);
  Usage usage = usage_of(kernel);
  const bool has_bound = !kernel.is_calculation && kernel.declared_workgroup_size;
  std::vector<SizeAlternative> alternatives;
  for (const int size :
       std::set{unit.wave_size, 64, 128, 192, 256, 384, 512, 768, 1024, kernel.workgroup_size}) {
    usage.workgroup_size = size;
    alternatives.push_back(
        {size, occupancy(unit, usage), has_bound && size > kernel.declared_workgroup_size->max});
  }
  return alternatives;
}

std::vector<LevelBudget> notable_levels(const Unit& unit, int workgroup_size,
                                        std::optional<int> current_workgroups) {
  constexpr std::size_t most_levels = 20;
  std::vector<LevelBudget> levels = level_budgets(unit, workgroup_size);
  if (levels.size() <= most_levels) return levels;
  std::erase_if(levels, [&](const LevelBudget& level) {
    const bool is_near =
        current_workgroups && std::abs(level.workgroups - *current_workgroups) <= 1;
    return !is_near && level.waves_per_simd != std::floor(level.waves_per_simd);
  });
  return levels;
}

std::optional<int> workgroup_in_slot(const Kernel& kernel, int simd, int slot) {
  const Unit unit = unit_of(kernel);
  const int workgroup = ((slot * unit.simds) + simd) / unit.waves_in(kernel.workgroup_size);
  return workgroup < kernel.occupancy->workgroups ? std::optional(workgroup) : std::nullopt;
}

std::vector<Mode> modes_of(const Target& target, bool also_without_trap_handler) {
  std::vector<Mode> modes;
  for (const bool trap_handler : {true, false})
    for (const int wave_size : {32, 64})
      for (const bool cu_mode : {false, true})
        if (offers_wave_size(target, wave_size) && (trap_handler || also_without_trap_handler) &&
            (!cu_mode || target.architecture->modes == Modes::cu_or_wgp))
          modes.push_back({wave_size, cu_mode, trap_handler});
  return modes;
}

std::vector<std::string> caveats_of(const Target& target) {
  std::vector<std::string> sentences;
  for (Note& note : notes(calculate({.target = std::string(target.name)})))
    if (is(note, NoteCode::generic_target) || is(note, NoteCode::provisional_target))
      sentences.push_back(std::move(note.text));
  const Architecture& row = *target.architecture;
  const auto add_dispute = [&](std::string_view what, int used, int other) {
    if (other != 0)
      sentences.push_back(
          concat("Sources disagree on ", what, ": ", used, " is used here, not ", other, "."));
  };
  add_dispute("the wave slots of a SIMD", row.wave_slots, row.rival.wave_slots);
  add_dispute("the bytes of LDS per CU", row.lds_pool, row.rival.lds_pool);
  add_dispute("the LDS granule", row.lds_granule, row.rival.lds_granule);
  add_dispute("the number of barriers", row.barriers, row.rival.barriers);
  return sentences;
}

}  // namespace gfxocc
