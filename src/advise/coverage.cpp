#include "advise/coverage.hpp"

#include <map>

#include "advise/accesses.hpp"
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "gfxocc/analysis.hpp"
#include "model/note_code.hpp"

namespace gfxocc {
namespace advising {
namespace {

/// The hot accesses that are unknown for one kind of reason.
struct Unjudged {
  int lds = 0;
  int global = 0;
  const MemoryInstruction* hottest = nullptr;
};

std::optional<GapCode> gap_for(const MemoryInstruction& access, bool has_cost) {
  if (has_cost) return std::nullopt;
  if (access.certainty == Certainty::sampled) return GapCode::arguments;
  if (access.certainty != Certainty::unknown) return GapCode::target;
  switch (access.reason.value_or(Uncertainty::undefined)) {
    case Uncertainty::shape:
      return GapCode::shape;
    case Uncertainty::runtime_stride:
    case Uncertainty::runtime_arithmetic:
      return GapCode::arguments;
    case Uncertainty::budget:
      return GapCode::budget;
    default:
      return GapCode::addresses;
  }
}

std::string_view help_for(GapCode code) {
  if (code == GapCode::shape) return "Give it with --wg, as in --wg 32x8.";
  if (code == GapCode::arguments)
    return "If a kernel argument sets that, give its value with --arg, as in --arg 2=4096.";
  return "No option of gfxocc helps with that; `gfxocc memory` lists each access.";
}

void add_access_gaps(const Subject& s, const Memory& memory, std::vector<Gap>& gaps) {
  std::map<GapCode, Unjudged> unjudged;
  Unjudged hot;
  const auto count = [&](const MemoryInstruction& access, std::optional<GapCode> gap,
                         int Unjudged::* space) {
    if (!s.is_hot(access.runs)) return;
    ++(hot.*space);
    if (!gap) return;
    Unjudged& alike = unjudged[*gap];
    ++(alike.*space);
    if (alike.hottest == nullptr || access.runs > alike.hottest->runs) alike.hottest = &access;
  };
  for (const LdsAccess& each : memory.lds)
    count(each, gap_for(each, each.cost.has_value()), &Unjudged::lds);
  const GuessedStrides guessed(s, memory);
  for (const GlobalAccess& each : memory.global)
    count(each, guessed.has(each) ? GapCode::arguments : gap_for(each, each.segments.has_value()),
          &Unjudged::global);

  for (const auto& [code, alike] : unjudged) {
    std::vector<std::string> counts;
    if (alike.lds > 0) counts.push_back(concat(alike.lds, " of ", hot.lds, " LDS accesses"));
    if (alike.global > 0)
      counts.push_back(concat(alike.global, " of ", hot.global, " global accesses"));
    std::string text = concat("Not judged: ", joined(counts, " and "), " in the hot code. ");
    const MemoryInstruction& example = *alike.hottest;
    if (code == GapCode::target)
      text += concat("No rule for their cost is known on ", s.unit.target->name, ".");
    else
      text += concat(
          "At ", place_of(s, example.location, example.address), ", ",
          describe(example.reason.value_or(code == GapCode::arguments ? Uncertainty::runtime_stride
                                                                      : Uncertainty::undefined)),
          ". ",
          example.certainty == Certainty::sampled
              ? "With large arguments, neighbouring lanes lie far apart there. "
              : "",
          help_for(code));
    gaps.push_back({code, std::move(text)});
  }
}

/// Whether a small launch would leave SIMDs empty, which the assumed size hides.
bool size_decides_waves(const Subject& s) {
  if (s.size_is_known() || s.kernel.is_calculation) return false;
  if (!s.kernel.has_default_bound() && s.kernel.workgroup_size_from != SizeSource::assumed)
    return false;
  Usage one_wave = s.usage;
  one_wave.workgroup_size = s.unit.wave_size;
  return level(s.unit, one_wave).waves_per_simd <= 1;
}

}  // namespace

std::vector<Gap> find_gaps(const Subject& s) {
  std::vector<Gap> gaps;
  if (size_decides_waves(s))
    gaps.push_back({GapCode::launch_size,
                    concat("Not judged: whether enough waves fit. A workgroup of few ",
                           dialect_of(s.kernel).threads,
                           " would leave SIMDs idle, and the launch size is not known. Give it "
                           "with --wg.")});
  if (s.kernel.lacks_dynamic_lds())
    gaps.push_back({GapCode::dynamic_lds,
                    "Not judged: whether enough waves fit, because the kernel gets LDS at launch. "
                    "Give that size with --dynamic-lds."});
  const Memory* memory = s.code.memory();
  if (memory == nullptr) {
    gaps.push_back({GapCode::machine_code,
                    "Not judged: its loops and memory accesses, because its machine code could not "
                    "be read. Pass the code object or the assembly."});
    return gaps;
  }
  add_access_gaps(s, *memory, gaps);
  if (const SpillCode* spills = s.code.spill_code(); spills != nullptr && !spills->is_complete)
    gaps.push_back({GapCode::hidden_code,
                    "Not judged: code that cannot be followed, such as a function that is called "
                    "by pointer or is linked in later. If the latter, pass the linked program."});
  if (s.code.reached_a_budget() && std::ranges::count(gaps, GapCode::budget, &Gap::code) == 0)
    gaps.push_back({GapCode::budget,
                    "Not judged: a part of its code, which takes more work than gfxocc allows."});
  return gaps;
}

}  // namespace advising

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

std::vector<std::string> caveats_of(const Kernel& kernel) {
  using enum NoteCode;
  constexpr std::array remarks{pressure_unknown, pressure_no_lines,    lds_floor,
                               small_grid,       compiled_here,        budget_reached,
                               hidden_code,      assumed_in_addresses, outside_declared_size};
  std::vector<std::string> caveats;
  for (const Gap& gap : gaps_of(kernel)) caveats.push_back(gap.text);
  for (Note& note : notes(kernel)) {
    if (kernel.occupancy && is(note, dynamic_lds_unknown)) continue;  // A gap has said it.
    if (!kernel.occupancy || is_assumption(note.code) ||
        std::ranges::any_of(remarks, [&](NoteCode code) { return is(note, code); }))
      caveats.push_back(std::move(note.text));
  }
  return caveats;
}

}  // namespace gfxocc
