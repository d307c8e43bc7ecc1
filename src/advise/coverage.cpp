#include "advise/coverage.hpp"

#include "gfxocc/analysis.hpp"
#include "model/note_code.hpp"
#include "model/words.hpp"

namespace gfxocc {

std::optional<std::string> what_advice_misses(const Memory& memory) {
  const auto lds =
      std::ranges::count_if(memory.lds, [](const LdsAccess& each) { return !each.cost; });
  const auto global =
      std::ranges::count_if(memory.global, [](const GlobalAccess& each) { return !each.segments; });
  std::vector<std::string> missed;
  if (lds > 0) missed.push_back(concat(lds, " of ", memory.lds.size(), " LDS accesses"));
  if (global > 0)
    missed.push_back(concat(global, " of ", memory.global.size(), " global accesses"));
  if (missed.empty()) return std::nullopt;
  return concat(
      "Not judged: ", joined(missed, " and "), "; ",
      memory.shape ? "`gfxocc memory` says why." : "give the workgroup's shape, as in --wg 32x8.");
}

std::vector<Note> caveats_of(const Kernel& kernel) {
  using enum NoteCode;
  std::vector<Note> all = notes(kernel);
  if (!kernel.occupancy) return all;
  std::erase_if(all, [](const Note& note) {
    constexpr std::array gaps{not_judged,    pressure_unknown, pressure_no_lines,
                              lds_floor,     small_grid,       outside_declared_size,
                              compiled_here, hidden_code,      budget_reached};
    return !is_assumption(note.code) &&
           std::ranges::none_of(gaps, [&](NoteCode code) { return is(note, code); });
  });
  return all;
}

}  // namespace gfxocc
