// Every field of a kernel, once. JSON, CSV, baselines, the reader of saved scans, the page's data
// and Python's `calc` all follow from this table; docs/json.md describes each key. CSV has the
// fields in this order.
#pragma once

#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "model/field.hpp"
#include "model/known_counts.hpp"

namespace gfxocc::fields {

using K = const Kernel&;

/// A kernel's notes, of which CSV needs only the codes and JSON the texts too.
struct NotesOf {
  const Kernel& kernel;
};

inline constexpr auto has_occupancy = [](K k) { return k.occupancy.has_value(); };
inline constexpr auto has_declared_size = [](K k) { return k.declared_workgroup_size.has_value(); };
inline constexpr auto has_cu_mode = [](K k) {
  return k.compiled_for != nullptr && k.compiled_for->architecture->modes == Modes::cu_or_wgp;
};

/// As text, since JSON's numbers have too few bits.
inline std::string hexadecimal(std::uint64_t hash) {
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); hash != 0; hash >>= 4)
    *digit++ = "0123456789abcdef"[hash & 15];
  return digits;
}

template <auto Member>
constexpr auto need(std::string_view key) {
  return derived(key, [](K k) { return k.occupancy->next->needs.*Member; }).optional();
}

// clang-format off
inline constexpr std::tuple allocated{
    derived("vgprs",     [](K k) { return k.occupancy->allocated.vgprs; }),
    derived("sgprs",     [](K k) { return k.occupancy->allocated.sgprs; }),
    derived("lds_bytes", [](K k) { return k.occupancy->allocated.lds_bytes; }),
};

inline constexpr std::tuple needs{
    need<&Needs::total_vgprs>("total_vgprs"),
    need<&Needs::vgprs>("vgprs"),
    need<&Needs::agprs>("agprs"),
    need<&Needs::sgprs>("sgprs"),
    need<&Needs::lds_bytes>("lds_bytes"),
    need<&Needs::workgroup_size>("workgroup_size"),
    derived("padding", [](K) { return 0; }, [](K k) { return k.occupancy->next->needs.no_padding; }).optional(),
};

inline constexpr std::tuple next{
    derived("workgroups",     [](K k) { return k.occupancy->next->workgroups; }),
    derived("waves_per_simd", [](K k) { return k.occupancy->next->waves_per_simd; }),
    group<needs>("needs", "needs_"),
};

inline constexpr std::tuple keeps{
    derived("total_vgprs", [](K k) { return k.occupancy->keeps->total_vgprs; }),
    derived("sgprs",       [](K k) { return k.occupancy->keeps->sgprs; }),
    derived("lds_bytes",   [](K k) { return k.occupancy->keeps->lds_bytes; }),
};

inline constexpr std::tuple occupancy{
    derived("launchable",         [](K k) { return k.occupancy->launchable(); }),
    derived("per",                [](K k) { return std::string_view(unit_of(k).is_wgp ? "wgp" : "cu"); }),
    derived("workgroups",         [](K k) { return k.occupancy->workgroups; }),
    derived("waves_per_simd",     [](K k) { return k.occupancy->waves_per_simd; }).in_baseline(),
    derived("max_waves_per_simd", [](K k) { return unit_of(k).wave_slots; }),
    derived("limited_by",         [](K k) { return k.occupancy->limited_by; }),
    group<next>("next", "next_",    [](K k) { return k.occupancy->next.has_value(); }),
    group<keeps>("keeps", "keeps_", [](K k) { return k.occupancy->keeps.has_value(); }),
    derived("cooperative_grid",   [](K k) { return largest_cooperative_grid(k); }).optional(),
};

// The blocks hold the padding, so a baseline needs them.
inline constexpr std::tuple compiler{
    derived("llvm",         [](K k) { return static_cast<int>(k.compiler.llvm); }),
    derived("waves",        [](K k) { return k.compiler.waves; }),
    derived("min_waves",    [](K k) { return k.compiler.min_waves; }),
    derived("vgpr_blocks",  [](K k) { return k.compiler.vgpr_blocks; }).in_baseline(),
    derived("sgpr_blocks",  [](K k) { return k.compiler.sgpr_blocks; }).in_baseline(),
    derived("accum_offset", [](K k) { return k.compiler.accum_offset; }),
    derived("padded_vgprs", [](K k) { return k.compiler.padded_vgprs; }),
    derived("padded_sgprs", [](K k) { return k.compiler.padded_sgprs; }),
};

inline constexpr std::tuple set_by{
    derived("vgprs", [](K k) -> const Text& { return k.calls->vgprs_set_by; }),
    derived("agprs", [](K k) -> const Text& { return k.calls->agprs_set_by; }),
    derived("sgprs", [](K k) -> const Text& { return k.calls->sgprs_set_by; }),
};

inline constexpr std::tuple launch{
    derived("dispatches",      [](K k) { return k.launch->dispatches; }),
    derived("nanoseconds",     [](K k) { return k.launch->nanoseconds; }),
    derived("time_share",      [](K k) { return k.launch->time_share; }),
    derived("grid_workgroups", [](K k) { return k.launch->grid_workgroups; }),
};

inline constexpr std::tuple kernel{
    stored<&Kernel::name>("name"),
    derived("demangled", [](K k) -> const Text& { return k.demangled; }),
    stored<&Kernel::variant>("variant").optional(),
    stored<&Kernel::file>("file"),
    stored<&Kernel::member>("member"),
    stored<&Kernel::target>("target"),
    stored<&Kernel::target_features>("target_features"),
    derived("chip",         [](K k) { return k.chip->name; },        [](K k) { return k.chip != nullptr; }).optional().in_baseline(),
    derived("product",      [](K k) { return k.product->name; },     [](K k) { return k.product != nullptr; }).optional(),
    derived("wave_size",    [](K k) { return k.mode.wave_size; },    [](K k) { return k.mode.wave_size != 0; }).in_baseline(),
    derived("cu_mode",      [](K k) { return k.mode.cu_mode; },      has_cu_mode).optional().in_baseline(),
    derived("trap_handler", [](K k) { return k.mode.trap_handler; }, [](K k) { return !k.mode.trap_handler; }).optional().in_baseline(),
    derived("dynamic_vgpr_block", [](K k) { return k.dynamic_vgpr_block; }, [](K k) { return k.dynamic_vgpr_block != 0; }).optional().in_baseline(),
    stored<&Kernel::vgprs>("vgprs"),
    stored<&Kernel::agprs>("agprs"),
    stored<&Kernel::total_vgprs>("total_vgprs"),
    stored<&Kernel::sgprs>("sgprs"),
    stored<&Kernel::lds_bytes>("lds_bytes"),
    stored<&Kernel::dynamic_lds_bytes>("dynamic_lds_bytes"),
    stored<&Kernel::scratch_bytes>("scratch_bytes"),
    stored<&Kernel::dynamic_stack>("dynamic_stack"),
    stored<&Kernel::vgpr_spills>("vgpr_spills"),
    stored<&Kernel::sgpr_spills>("sgpr_spills"),
    derived("workgroup_size",      [](K k) { return k.workgroup_size; }).in_baseline(),
    derived("workgroup_size_from", [](K k) { return name_of(k.workgroup_size_from); }).in_baseline(),
    derived("min_workgroup_size",  [](K k) { return k.declared_workgroup_size->min; }, has_declared_size).in_baseline(),
    derived("max_workgroup_size",  [](K k) { return k.declared_workgroup_size->max; }, has_declared_size).in_baseline(),
    group<allocated>("allocated", "allocated_", [](K k) { return k.occupancy && counts_are_known(k); }),
    group<occupancy>("occupancy", "", has_occupancy).in_baseline(),
    group<compiler>("compiler", "compiler_").in_baseline(),
    group<set_by>("set_by", "set_by_", [](K k) { return k.calls != nullptr; }).optional(),
    group<launch>("launch", "launch_", [](K k) { return k.launch != nullptr; }).optional(),
    derived("notes", [](K k) { return NotesOf{k}; }),
    derived("language", [](K k) { return name_of(k.language); }, [](K k) { return k.language != Language::unknown; }),
    stored<&Kernel::callee_vgpr_spills>("callee_vgpr_spills").optional(),
    stored<&Kernel::callee_sgpr_spills>("callee_sgpr_spills").optional(),
    derived("code_hash", [](K k) { return hexadecimal(*k.code_hash); }, [](K k) { return k.code_hash.has_value(); }).optional().in_baseline(),
};
// clang-format on

}  // namespace gfxocc::fields
