// The kinds of note. Users see only their names, which are promised (docs/json.md).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

enum class NoteCode : std::uint8_t {
  // Why the answer is what it is.
  cannot_launch,
  compiler_differs,
  padding,
  compiler_would_pad,
  // The launch.
  better_workgroup_size,
  outside_declared_size,
  bound_cannot_launch,
  small_grid,
  // What was assumed.
  assumed_workgroup_size,
  assumed_counts,
  assumed_mode,
  assumed_from_occupancy,
  assumed_vgpr_block,
  dynamic_lds_unknown,
  profile_without_dynamic_lds,
  inferred_target,
  generic_target,
  graphics_stage,
  // Values on which sources disagree.
  provisional_target,
  disputed_wave_slots,
  disputed_trap_sgprs,
  disputed_lds_granule,
  disputed_lds_pool,
  disputed_barriers,
  disputed_wave_placement,
  // What the model leaves out.
  scratch,
  dynamic_vgprs,
  not_modelled,
  // Why there is no answer.
  no_target,
  unknown_target,
  unknown_count,
  unevaluated_expression,
  // What live counts rest on.
  pressure_unknown,
  pressure_irreducible,
  pressure_deep_loops,
  pressure_avgpr_split,
  pressure_allocated,
  pressure_before_allocation,
  pressure_assumed_limit,
  pressure_over_limit,
  pressure_call,
  pressure_unknown_call,
  pressure_unknown_jump,
  pressure_indexed,
  pressure_undecoded,
  pressure_image_address,
  pressure_vgpr_banks,
  pressure_no_lines,
  // How the input was read.
  stale_metadata,
  no_metadata,
  no_descriptor,
  not_assembled,
  compiled_here,
  several_targets,
  target_mismatch,
  // What the code shows of memory.
  lds_floor,
  memory_unknown,
  not_judged,
  // What else the code shows.
  beyond_allocation,
  hidden_code,
  budget_reached,
  assumed_in_addresses,
  inferred_shape,
  cycles_unknown,
  cycles_assumed,
};

struct NoteKind {
  enum Weight : std::uint8_t {
    remark,
    assumption,  ///< A verdict is only as good as this, so `check` prints it.
  };
  NoteCode code;
  std::string_view name;
  Weight weight = remark;
};

inline constexpr auto note_kinds = std::to_array<NoteKind>({
    {NoteCode::cannot_launch, "cannot_launch"},
    {NoteCode::compiler_differs, "compiler_differs"},
    {NoteCode::padding, "padding"},
    {NoteCode::compiler_would_pad, "compiler_would_pad"},
    {NoteCode::better_workgroup_size, "better_workgroup_size"},
    {NoteCode::outside_declared_size, "outside_declared_size", NoteKind::assumption},
    {NoteCode::bound_cannot_launch, "bound_cannot_launch", NoteKind::assumption},
    {NoteCode::small_grid, "small_grid"},
    {NoteCode::assumed_workgroup_size, "assumed_workgroup_size", NoteKind::assumption},
    {NoteCode::assumed_counts, "assumed_counts", NoteKind::assumption},
    {NoteCode::assumed_mode, "assumed_mode", NoteKind::assumption},
    {NoteCode::assumed_from_occupancy, "assumed_from_occupancy", NoteKind::assumption},
    {NoteCode::assumed_vgpr_block, "assumed_vgpr_block", NoteKind::assumption},
    {NoteCode::dynamic_lds_unknown, "dynamic_lds_unknown", NoteKind::assumption},
    {NoteCode::profile_without_dynamic_lds, "profile_without_dynamic_lds", NoteKind::assumption},
    {NoteCode::inferred_target, "inferred_target", NoteKind::assumption},
    {NoteCode::generic_target, "generic_target"},
    {NoteCode::graphics_stage, "graphics_stage"},
    {NoteCode::provisional_target, "provisional_target"},
    {NoteCode::disputed_wave_slots, "disputed_wave_slots"},
    {NoteCode::disputed_trap_sgprs, "disputed_trap_sgprs"},
    {NoteCode::disputed_lds_granule, "disputed_lds_granule"},
    {NoteCode::disputed_lds_pool, "disputed_lds_pool"},
    {NoteCode::disputed_barriers, "disputed_barriers"},
    {NoteCode::disputed_wave_placement, "disputed_wave_placement"},
    {NoteCode::scratch, "scratch"},
    {NoteCode::dynamic_vgprs, "dynamic_vgprs"},
    {NoteCode::not_modelled, "not_modelled"},
    {NoteCode::no_target, "no_target", NoteKind::assumption},
    {NoteCode::unknown_target, "unknown_target", NoteKind::assumption},
    {NoteCode::unknown_count, "unknown_count", NoteKind::assumption},
    {NoteCode::unevaluated_expression, "unevaluated_expression"},
    {NoteCode::pressure_unknown, "pressure_unknown"},
    {NoteCode::pressure_irreducible, "pressure_irreducible"},
    {NoteCode::pressure_deep_loops, "pressure_deep_loops"},
    {NoteCode::pressure_avgpr_split, "pressure_avgpr_split"},
    {NoteCode::pressure_allocated, "pressure_allocated"},
    {NoteCode::pressure_before_allocation, "pressure_before_allocation"},
    {NoteCode::pressure_assumed_limit, "pressure_assumed_limit"},
    {NoteCode::pressure_over_limit, "pressure_over_limit"},
    {NoteCode::pressure_call, "pressure_call"},
    {NoteCode::pressure_unknown_call, "pressure_unknown_call"},
    {NoteCode::pressure_unknown_jump, "pressure_unknown_jump"},
    {NoteCode::pressure_indexed, "pressure_indexed"},
    {NoteCode::pressure_undecoded, "pressure_undecoded"},
    {NoteCode::pressure_image_address, "pressure_image_address"},
    {NoteCode::pressure_vgpr_banks, "pressure_vgpr_banks"},
    {NoteCode::pressure_no_lines, "pressure_no_lines"},
    {NoteCode::stale_metadata, "stale_metadata"},
    {NoteCode::no_metadata, "no_metadata"},
    {NoteCode::no_descriptor, "no_descriptor", NoteKind::assumption},
    {NoteCode::not_assembled, "not_assembled"},
    {NoteCode::compiled_here, "compiled_here"},
    {NoteCode::several_targets, "several_targets", NoteKind::assumption},
    {NoteCode::target_mismatch, "target_mismatch", NoteKind::assumption},
    {NoteCode::lds_floor, "lds_floor"},
    {NoteCode::memory_unknown, "memory_unknown"},
    {NoteCode::not_judged, "not_judged"},
    {NoteCode::beyond_allocation, "beyond_allocation", NoteKind::assumption},
    {NoteCode::hidden_code, "hidden_code"},
    {NoteCode::budget_reached, "budget_reached"},
    {NoteCode::assumed_in_addresses, "assumed_in_addresses"},
    {NoteCode::inferred_shape, "inferred_shape", NoteKind::assumption},
    {NoteCode::cycles_unknown, "cycles_unknown"},
    {NoteCode::cycles_assumed, "cycles_assumed"},
});

static_assert(std::ranges::all_of(note_kinds,
                                  [](const NoteKind& kind) {
                                    return &kind == &note_kinds.at(static_cast<int>(kind.code));
                                  }),
              "the rows must be in the order of the enumeration");

constexpr std::string_view name_of(NoteCode code) {
  return note_kinds.at(static_cast<std::size_t>(code)).name;
}

/// False also for a name that only a later version knows.
constexpr bool is_assumption(std::string_view name) {
  const auto found = std::ranges::find(note_kinds, name, &NoteKind::name);
  return found != note_kinds.end() && found->weight == NoteKind::assumption;
}

inline bool is(const Note& note, NoteCode code) { return note.code == name_of(code); }

inline bool has_input_note(const Kernel& kernel, NoteCode code) {
  return std::ranges::any_of(kernel.input_notes, [&](const Note& note) { return is(note, code); });
}

inline Note make_note(NoteCode code, std::string text) {
  return {std::string(name_of(code)), std::move(text)};
}

inline void add_note(Kernel& kernel, NoteCode code, std::string text) {
  kernel.input_notes.push_back(make_note(code, std::move(text)));
}

}  // namespace gfxocc
