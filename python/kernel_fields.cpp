#include "kernel_fields.hpp"

#include <pybind11/stl.h>

#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"

namespace gfxocc::python {
namespace {

namespace py = pybind11;
using K = const Kernel&;

/// Anything that the JSON can hold.
struct Value {
  Value() = default;
  Value(py::dict value) : object(std::move(value)) {}
  Value(py::list value) : object(std::move(value)) {}
  Value(const Text& text) : Value(text ? Value(text.view()) : Value()) {}
  template <class Plain>
  Value(const Plain& value) : object(py::cast(value)) {}

  py::object object = py::none();
};

enum Presence { always, if_known };

void put(py::dict& dict, const char* key, const Value& value, Presence presence) {
  if (presence == always || !value.object.is_none()) dict[key] = value.object;
}

struct Entry {
  const char* key;
  Value value;
  Presence presence = always;
};

py::dict dict_of(std::initializer_list<Entry> entries) {
  py::dict dict;
  for (const Entry& entry : entries) put(dict, entry.key, entry.value, entry.presence);
  return dict;
}

Value allocated(K k) {
  const Allocation& taken = k.occupancy->allocated;
  return dict_of({{"vgprs", taken.vgprs}, {"sgprs", taken.sgprs}, {"lds_bytes", taken.lds_bytes}});
}

Value next_level(const std::optional<NextLevel>& next) {
  if (!next) return {};
  const Needs& needs = next->needs;
  return dict_of(
      {{"workgroups", next->workgroups},
       {"waves_per_simd", next->waves_per_simd},
       {"needs", dict_of({{"total_vgprs", needs.total_vgprs, if_known},
                          {"vgprs", needs.vgprs, if_known},
                          {"agprs", needs.agprs, if_known},
                          {"sgprs", needs.sgprs, if_known},
                          {"lds_bytes", needs.lds_bytes, if_known},
                          {"workgroup_size", needs.workgroup_size, if_known},
                          {"padding", needs.no_padding ? Value(0) : Value(), if_known}})}});
}

Value keeps(const std::optional<Budget>& most) {
  if (!most) return {};
  return dict_of(
      {{"total_vgprs", most->total_vgprs}, {"sgprs", most->sgprs}, {"lds_bytes", most->lds_bytes}});
}

Value hardware_answer(K k) {
  const Occupancy& answer = *k.occupancy;
  const Unit unit = unit_of(k);
  py::list limiters;
  for (const Limiter limiter : all_limiters)
    if (answer.limited_by.has(limiter)) limiters.append(name_of(limiter));
  return dict_of({{"launchable", answer.launchable()},
                  {"per", std::string_view(unit.is_wgp ? "wgp" : "cu")},
                  {"workgroups", answer.workgroups},
                  {"waves_per_simd", answer.waves_per_simd},
                  {"max_waves_per_simd", unit.wave_slots},
                  {"limited_by", limiters},
                  {"next", next_level(answer.next)},
                  {"keeps", keeps(answer.keeps)},
                  {"cooperative_grid", largest_cooperative_grid(k), if_known}});
}

Value compiler_answer(K k) {
  const CompilerAnswer& answer = k.compiler;
  return dict_of({{"llvm", static_cast<int>(answer.llvm)},
                  {"waves", answer.waves},
                  {"min_waves", answer.min_waves},
                  {"vgpr_blocks", answer.vgpr_blocks},
                  {"sgpr_blocks", answer.sgpr_blocks},
                  {"accum_offset", answer.accum_offset},
                  {"padded_vgprs", answer.padded_vgprs},
                  {"padded_sgprs", answer.padded_sgprs}});
}

Value note_list(K k) {
  py::list list;
  for (const Note& note : notes(k))
    list.append(dict_of({{"code", note.code}, {"text", note.text}}));
  return list;
}

Value product(K k) { return k.product != nullptr ? Value(k.product->name) : Value(); }

Value cu_mode(K k) {
  const bool has_choice = k.compiled_for->architecture->modes == Modes::cu_or_wgp;
  return has_choice ? Value(k.mode.cu_mode) : Value();
}

Value dynamic_vgpr_block(K k) {
  return k.dynamic_vgpr_block != 0 ? Value(k.dynamic_vgpr_block) : Value();
}

template <auto Member>
Value member(K k) {
  return k.*Member;
}

struct Field {
  const char* key;
  Value (*get)(K);
  Presence presence = always;
};

// clang-format off
constexpr auto fields = std::to_array<Field>({
    {"name",                member<&Kernel::name>},
    {"demangled",           member<&Kernel::demangled>},
    {"file",                member<&Kernel::file>},
    {"member",              member<&Kernel::member>},
    {"target",              member<&Kernel::target>},
    {"target_features",     member<&Kernel::target_features>},
    {"product",             product, if_known},
    {"wave_size",           [](K k) -> Value { return k.mode.wave_size; }},
    {"cu_mode",             cu_mode, if_known},
    {"dynamic_vgpr_block",  dynamic_vgpr_block, if_known},
    {"vgprs",               member<&Kernel::vgprs>},
    {"agprs",               member<&Kernel::agprs>},
    {"total_vgprs",         member<&Kernel::total_vgprs>},
    {"sgprs",               member<&Kernel::sgprs>},
    {"lds_bytes",           member<&Kernel::lds_bytes>},
    {"dynamic_lds_bytes",   member<&Kernel::dynamic_lds_bytes>},
    {"scratch_bytes",       member<&Kernel::scratch_bytes>},
    {"dynamic_stack",       member<&Kernel::dynamic_stack>},
    {"vgpr_spills",         member<&Kernel::vgpr_spills>},
    {"sgpr_spills",         member<&Kernel::sgpr_spills>},
    {"workgroup_size",      member<&Kernel::workgroup_size>},
    {"workgroup_size_from", [](K k) -> Value { return name_of(k.workgroup_size_from); }},
    {"min_workgroup_size",  [](K k) -> Value { return k.declared_workgroup_size->min; }},
    {"max_workgroup_size",  [](K k) -> Value { return k.declared_workgroup_size->max; }},
    {"allocated",           allocated},
    {"occupancy",           hardware_answer},
    {"compiler",            compiler_answer},
    {"notes",               note_list},
});
// clang-format on

}  // namespace

py::object field_of(const Kernel& kernel, std::string_view key) {
  for (const Field& field : fields)
    if (key == field.key) return field.get(kernel).object;
  return py::none();
}

py::dict all_fields_of(const Kernel& kernel) {
  py::dict dict;
  for (const Field& field : fields) put(dict, field.key, field.get(kernel), field.presence);
  return dict;
}

}  // namespace gfxocc::python
