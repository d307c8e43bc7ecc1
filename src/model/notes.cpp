// One rule for each note: when it applies and what it says. The test is apart from the text so
// that a table of 100,000 kernels can list codes without writing sentences.
#include "gfxocc/advice.hpp"
#include "model/compiler_view.hpp"
#include "model/known_counts.hpp"
#include "model/note_code.hpp"
#include "model/words.hpp"

namespace gfxocc {
namespace {

/// A kernel that has an occupancy.
struct Subject {
  const Kernel& kernel;
  const Occupancy& occupancy;
  Unit unit;
  Usage usage;

  explicit Subject(const Kernel& analysed)
      : kernel(analysed),
        occupancy(*analysed.occupancy),
        unit(unit_of(analysed)),
        usage(usage_of(analysed)) {}

  [[nodiscard]] const RivalValues& disputed() const { return unit.target->architecture->rival; }

  /// The workgroups that would fit if one of the unit's parameters had another value.
  [[nodiscard]] int workgroups_if(int Unit::* parameter, int value) const {
    Unit other = unit;
    other.*parameter = value;
    return limits(other, usage).workgroups();
  }

  [[nodiscard]] bool depends_on(int Unit::* parameter, int other_value) const {
    return other_value != 0 && workgroups_if(parameter, other_value) != occupancy.workgroups;
  }

  [[nodiscard]] std::string dispute(std::string_view what, int Unit::* parameter, int value) const {
    return concat("Sources disagree on ", what, ": ", unit.*parameter, " is used here, and ", value,
                  " would give ", amount(workgroups_if(parameter, value), "workgroup"), ".");
  }

  /// The workgroups that would fit if each took the same number of waves from every SIMD.
  [[nodiscard]] int workgroups_in_whole_rows() const {
    const int waves = unit.waves_in(usage.workgroup_size);
    if (waves < unit.simds || waves % unit.simds == 0) return occupancy.workgroups;
    Usage rounded = usage;
    rounded.workgroup_size = round_up(waves, unit.simds) * unit.wave_size;
    return limits(unit, rounded).workgroups();
  }

  /// What a calculation would get with the padding that the compiler adds to such a kernel.
  [[nodiscard]] int workgroups_once_compiled() const {
    Usage padded = usage;
    padded.padded_vgprs = kernel.compiler.padded_vgprs.value_or(0);
    padded.padded_sgprs = kernel.compiler.padded_sgprs.value_or(0);
    return limits(unit, padded).workgroups();
  }

  [[nodiscard]] bool limited_by(Limiter limiter) const { return occupancy.limited_by.has(limiter); }
};

std::string launch_failure(const Subject& s) {
  const Usage& usage = s.usage;
  std::vector<std::string> causes;
  if (s.limited_by(Limiter::workgroup_size))
    causes.push_back(concat("a workgroup has at most ", max_workgroup_size, " work-items, not ",
                            usage.workgroup_size));
  if (s.limited_by(Limiter::lds))
    causes.push_back(concat("it asks for ", usage.lds_bytes,
                            " bytes of LDS, and a workgroup gets at most ", s.unit.max_lds));
  if (s.limited_by(Limiter::scratch))
    causes.push_back(concat("its stack frame takes ", usage.scratch_bytes,
                            " bytes of scratch, and a lane gets at most ", s.unit.max_scratch));
  const int size = std::min(usage.workgroup_size, max_workgroup_size);
  const Budget most = budget(s.unit, 1, size);
  if (s.limited_by(Limiter::vgprs))
    causes.push_back(total_vgprs(s.unit, usage) > most.total_vgprs
                         ? concat("it takes ", total_vgprs(s.unit, usage),
                                  " VGPRs, and a workgroup of ", size, " fits with at most ",
                                  most.total_vgprs)
                         : concat("a wave addresses at most ", max_registers_per_kind,
                                  " VGPRs and as many AGPRs"));
  if (s.limited_by(Limiter::sgprs))
    causes.push_back(concat("it takes ", usage.sgprs, " SGPRs, and a workgroup of ", size,
                            " fits with at most ", most.sgprs.value_or(s.unit.sgprs.max)));
  if (s.limited_by(Limiter::padding))
    causes.push_back(concat("its descriptor is padded to ", s.occupancy.allocated.vgprs,
                            " VGPRs, which leaves no room for a workgroup of ", size));
  return concat("Cannot launch: ", joined(causes, "; "), ".");
}

std::string difference(const Subject& s) {
  const std::string figures =
      concat("LLVM ", static_cast<int>(s.kernel.compiler.llvm), " reports ",
             amount(*s.kernel.compiler.waves, "wave"), " per SIMD, the hardware holds ",
             describe_waves(s.occupancy.waves_per_simd), ": ");
  if (s.limited_by(Limiter::scratch)) return figures + "LLVM's figure leaves out scratch.";
  if (!s.occupancy.launchable()) return figures + "LLVM does not check that a workgroup fits.";
  return concat(figures, reasons_for_difference(s.kernel), ".");
}

std::string padding(const Subject& s) {
  const Allocation& allocated = s.occupancy.allocated;
  std::string taken = concat(allocated.vgprs, " VGPRs");
  if (allocated.sgprs) taken += concat(" and ", *allocated.sgprs, " SGPRs");
  const std::string cost = concat(" Without it ", s.occupancy.next->workgroups,
                                  " workgroups would fit, not ", s.occupancy.workgroups, ".");
  if (padded_by_attribute(s.kernel))
    return concat("The maximum in amdgpu-waves-per-eu pads the allocation to ", taken, ".", cost);
  return concat("The compiler pads the allocation to ", taken,
                " to match its own estimate from LDS and workgroup size, and overshoots.", cost);
}

std::string left_out_counts(const Subject& s) {
  std::vector<std::string> missing;
  if (!s.kernel.vgprs) missing.emplace_back("VGPRs");
  if (!s.kernel.sgprs && s.unit.sgprs.size != 0) missing.emplace_back("SGPRs");
  if (!s.kernel.all_lds_bytes()) missing.emplace_back("LDS");
  return joined(missing, ", ");
}

bool outside_declared_sizes(const Subject& s) {
  const auto declared = s.kernel.declared_workgroup_size;
  return declared &&
         (s.usage.workgroup_size > declared->max || s.usage.workgroup_size < declared->min);
}

bool bound_cannot_launch(const Subject& s) {
  const auto declared = s.kernel.declared_workgroup_size;
  if (s.kernel.workgroup_size_from != SizeSource::bound || !declared ||
      declared->max <= s.usage.workgroup_size)
    return false;
  Usage at_bound = s.usage;
  at_bound.workgroup_size = declared->max;
  return largest_launchable_size(s.unit, at_bound) == s.usage.workgroup_size;
}

struct Rule {
  NoteCode code;
  bool (*applies)(const Subject&);
  std::string (*text)(const Subject&);
};

using S = const Subject&;

constexpr auto rules = std::to_array<Rule>({
    {NoteCode::cannot_launch, [](S s) { return !s.occupancy.launchable(); }, launch_failure},
    {NoteCode::compiler_differs,
     [](S s) {
       return s.kernel.compiler.waves && s.kernel.compiler.waves != s.occupancy.waves_per_simd;
     },
     difference},
    {NoteCode::padding, [](S s) { return s.limited_by(Limiter::padding); }, padding},
    {NoteCode::compiler_would_pad,
     [](S s) {
       return s.kernel.is_calculation && s.workgroups_once_compiled() < s.occupancy.workgroups;
     },
     [](S s) {
       return concat("The counts are taken as given. The compiler would pad them to ",
                     *s.kernel.compiler.padded_vgprs, " VGPRs and ",
                     *s.kernel.compiler.padded_sgprs, " SGPRs, which leaves ",
                     amount(s.workgroups_once_compiled(), "workgroup"), ".");
     }},
    {NoteCode::better_workgroup_size,
     [](S s) {
       return (s.limited_by(Limiter::wave_slots) || s.limited_by(Limiter::barriers)) &&
              better_workgroup_size(s.unit, s.usage).has_value();
     },
     [](S s) {
       const ResizedLevel better = *better_workgroup_size(s.unit, s.usage);
       return concat("Workgroups of ", s.usage.workgroup_size, " leave wave slots idle; a size of ",
                     better.workgroup_size, " gives ", count_waves(better.waves_per_simd),
                     " per SIMD.");
     }},
    {NoteCode::outside_declared_size, outside_declared_sizes,
     [](S s) {
       const Range declared = *s.kernel.declared_workgroup_size;
       return concat("The kernel was compiled for workgroups of ",
                     declared.min == declared.max ? "exactly " : "at most ", declared.max,
                     "; a launch with ", s.usage.workgroup_size, " needs a recompile.");
     }},
    {NoteCode::bound_cannot_launch, bound_cannot_launch,
     [](S s) {
       return concat("The kernel declares workgroups of up to ",
                     s.kernel.declared_workgroup_size->max, ", but its registers fit at most ",
                     s.usage.workgroup_size, ", so the answer is for that size. Give the real ",
                     "size with --wg.");
     }},
    {NoteCode::assumed_workgroup_size,
     [](S s) {
       return s.kernel.workgroup_size_from == SizeSource::assumed && counts_are_known(s.kernel);
     },
     [](S s) {
       return concat("The workgroup size is not given; ", s.usage.workgroup_size,
                     " is assumed. Give it with --wg.");
     }},
    {NoteCode::assumed_counts,
     [](S s) { return s.kernel.is_calculation && !left_out_counts(s).empty(); },
     [](S s) { return concat("Not given, and assumed not to limit: ", left_out_counts(s), "."); }},
    {NoteCode::dynamic_lds_unknown, [](S s) { return s.kernel.lacks_dynamic_lds(); },
     [](S) {
       return concat(
           "The kernel uses dynamic LDS, whose size is set at launch and counts as 0 here, so ",
           "fewer waves may fit. Give it with --dynamic-lds, --trace or gfxocc.toml.");
     }},
    {NoteCode::small_grid,
     [](S s) {
       return s.kernel.launch && s.kernel.launch->grid_workgroups &&
              *s.kernel.launch->grid_workgroups < largest_cooperative_grid(s.kernel);
     },
     [](S s) {
       return concat("The grid is too small to fill the chip: it has at most ",
                     *s.kernel.launch->grid_workgroups, " workgroups, and ", s.kernel.product->name,
                     " holds ", *largest_cooperative_grid(s.kernel),
                     " at once. More waves per SIMD would not help.");
     }},
    {NoteCode::generic_target, [](S s) { return s.kernel.compiled_for->has(traits::generic); },
     [](S s) {
       if (s.kernel.chip != nullptr)
         return concat("Generic code, with the limits of ", s.kernel.chip->name, ".");
       return concat("The limits are those that LLVM assumes for ", s.unit.target->name,
                     ". The real chip may hold more; name it with -t.");
     }},
    {NoteCode::provisional_target, [](S s) { return s.unit.target->has(traits::provisional); },
     [](S s) {
       return concat("The result is provisional: some parameters of ", s.unit.target->name,
                     " are not published and are borrowed from a similar target.");
     }},
    {NoteCode::disputed_wave_slots,
     [](S s) {
       return s.disputed().wave_slots != 0 && s.occupancy.waves_per_simd > s.disputed().wave_slots;
     },
     [](S s) {
       return concat("A SIMD has ", s.unit.wave_slots, " wave slots, but HIP counts on ",
                     s.disputed().wave_slots,
                     ", the most that the whole chip sustains on average.");
     }},
    {NoteCode::disputed_trap_sgprs,
     [](S s) {
       return (s.limited_by(Limiter::sgprs) || s.limited_by(Limiter::padding)) &&
              s.workgroups_if(&Unit::trap_sgprs, 0) != s.occupancy.workgroups;
     },
     [](S s) { return s.dispute("the trap handler's SGPRs per wave", &Unit::trap_sgprs, 0); }},
    {NoteCode::disputed_lds_granule,
     [](S s) { return s.depends_on(&Unit::lds_granule, s.disputed().lds_granule); },
     [](S s) {
       return s.dispute("the LDS granule", &Unit::lds_granule, s.disputed().lds_granule);
     }},
    {NoteCode::disputed_lds_pool,
     [](S s) { return s.depends_on(&Unit::lds_pool, s.disputed().lds_pool); },
     [](S s) {
       return s.dispute("the bytes of LDS per CU", &Unit::lds_pool, s.disputed().lds_pool);
     }},
    {NoteCode::disputed_barriers,
     [](S s) { return s.depends_on(&Unit::barriers, s.disputed().barriers); },
     [](S s) {
       return s.dispute("the number of barriers", &Unit::barriers, s.disputed().barriers);
     }},
    {NoteCode::disputed_wave_placement,
     [](S s) { return s.workgroups_in_whole_rows() < s.occupancy.workgroups; },
     [](S s) {
       return concat(
           "Sources disagree on uneven workgroups: here their waves go to any SIMD; taking ",
           "whole rows of SIMDs would give ", amount(s.workgroups_in_whole_rows(), "workgroup"),
           ".");
     }},
    {NoteCode::dynamic_vgprs, [](S s) { return s.kernel.dynamic_vgpr_block != 0; },
     [](S) {
       return concat("The hardware's answer does not model dynamic VGPRs: it counts them as a ",
                     "fixed allocation.");
     }},
    {NoteCode::scratch,
     [](S s) { return s.kernel.uses_scratch() && !s.limited_by(Limiter::scratch); },
     [](S s) {
       return concat("Scratch (",
                     s.kernel.dynamic_stack == true ? "a dynamic stack, at least " : "",
                     s.kernel.scratch_bytes.value_or(0),
                     " bytes per lane) is not modelled; a shortage of it can hold waves back.");
     }},
});

/// Why a kernel has no occupancy.
struct Gap {
  NoteCode code;
  std::string_view text;
};

constexpr auto gaps = std::to_array<Gap>({
    {NoteCode::unknown_count,
     "The input does not give every count that occupancy depends on; pass the code object or the "
     "assembly."},
    {NoteCode::no_target, "The input does not name its target; give it with -t."},
    {NoteCode::unknown_target,
     "This version of gfxocc does not know the target, so only the counts are listed. Update "
     "gfxocc, or pass the counts to `gfxocc calc` with a similar target."},
});

const Gap& gap_of(const Kernel& kernel) {
  if (kernel.compiled_for != nullptr) return gaps[0];
  return kernel.target ? gaps[2] : gaps[1];
}

}  // namespace

std::vector<Note> notes(const Kernel& kernel) {
  std::vector<Note> all;
  if (kernel.occupancy) {
    const Subject subject(kernel);
    for (const Rule& rule : rules)
      if (rule.applies(subject)) all.push_back(make_note(rule.code, rule.text(subject)));
  } else {
    all.push_back(make_note(gap_of(kernel).code, std::string(gap_of(kernel).text)));
  }
  all.insert(all.end(), kernel.input_notes.begin(), kernel.input_notes.end());
  return all;
}

std::vector<std::string_view> note_codes(const Kernel& kernel) {
  std::vector<std::string_view> codes;
  if (kernel.occupancy) {
    const Subject subject(kernel);
    for (const Rule& rule : rules)
      if (rule.applies(subject)) codes.push_back(name_of(rule.code));
  } else {
    codes.push_back(name_of(gap_of(kernel).code));
  }
  for (const Note& note : kernel.input_notes) codes.emplace_back(note.code);
  return codes;
}

bool is_model_note(std::string_view code) {
  const auto has_it = [&](const auto& row) { return name_of(row.code) == code; };
  return std::ranges::any_of(gaps, has_it) || std::ranges::any_of(rules, has_it);
}

}  // namespace gfxocc
