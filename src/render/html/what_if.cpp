#include "render/html/what_if.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <vector>

#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "model/alternatives.hpp"
#include "model/device_name.hpp"
#include "model/device_tables.hpp"
#include "render/columns/cell.hpp"

namespace gfxocc::html {
namespace {

/// More SGPRs than a descriptor can ask for.
constexpr int most_padded_sgprs = 256;

void write_cell(Json& json, std::string_view key, const Cell& cell) {
  write_attribute(json, key, [&](Buffer& out) { cell.append_json(out); });
}

Cell unless_unlimited(int workgroups) { return workgroups == unlimited ? Cell() : workgroups; }

/// A step function on 0 to `last`, as `[[LARGEST ARGUMENT, VALUE], ...]`. It must be monotonic,
/// which lets a binary search find the end of each step.
void write_steps(Json& json, std::string_view key, int last,
                 llvm::function_ref<int(int)> value_at) {
  json.attributeArray(key, [&] {
    for (int first = 0; first <= last;) {
      const int value = value_at(first);
      const auto rest = llvm::seq_inclusive(first, last);
      first += static_cast<int>(
          llvm::partition_point(rest, [&](int at) { return value_at(at) == value; }) -
          rest.begin());
      json.array([&] {
        json.value(first - 1);
        json.value(value == unlimited ? llvm::json::Value(nullptr) : value);
      });
    }
  });
}

/// Index N is the level of N + 1 workgroups.
void write_levels(Json& json, const Unit& unit, int size) {
  const std::vector<LevelBudget> levels = level_budgets(unit, size);
  write_objects(json, "levels", llvm::reverse(levels), [&](const LevelBudget& level) {
    write_cell(json, "waves_per_simd", level.waves_per_simd);
    write_cell(json, "total_vgprs", level.budget.total_vgprs);
    write_cell(json, "sgprs", level.budget.sgprs);
    write_cell(json, "lds_bytes", level.budget.lds_bytes);
  });
}

/// What each resource alone allows, for workgroups of one number of waves.
void write_shape(Json& json, const Unit& unit, int size) {
  const Limits bare = limits(unit, {.workgroup_size = size});
  json.attribute("size", size);
  json.attribute("waves", unit.waves_in(size));
  write_cell(json, "wave_slots", bare.wave_slots);
  write_cell(json, "barriers", unless_unlimited(bare.barriers));
  write_steps(json, "vgprs", unit.max_vgprs, [&](int count) {
    return limits(unit, {.workgroup_size = size, .total_vgprs = count}).vgprs;
  });
  write_steps(json, "sgprs", unit.sgprs.max, [&](int count) {
    return limits(unit, {.sgprs = count, .workgroup_size = size}).sgprs;
  });
  write_steps(json, "padded_sgprs", most_padded_sgprs, [&](int count) {
    return limits(unit, {.workgroup_size = size, .padded_sgprs = count}).sgprs;
  });
  write_levels(json, unit, size);
}

void write_unit(Json& json, const Unit& unit, Mode mode) {
  json.attribute("wave_size", unit.wave_size);
  json.attribute("cu_mode", mode.cu_mode);
  json.attribute("trap_handler", mode.trap_handler);
  write_cell(json, "name", name_of(unit));
  json.attribute("simds", unit.simds);
  json.attribute("wave_slots", unit.wave_slots);
  json.attribute("vgpr_file", unit.vgprs.size);
  json.attribute("max_vgprs", unit.max_vgprs);
  json.attribute("sgpr_file", unit.sgprs.size);
  json.attribute("max_sgprs", unit.sgprs.max);
  json.attribute("trap_sgprs", unit.trap_sgprs);
  json.attribute("lds_pool", unit.lds_pool);
  json.attribute("max_lds", unit.max_lds);
  write_steps(json, "lds", unit.max_lds,
              [&](int bytes) { return limits(unit, {.lds_bytes = bytes}).lds; });
  json.attributeObject("allocated", [&] {
    write_steps(json, "vgprs", unit.max_vgprs,
                [&](int count) { return allocate(unit, {.total_vgprs = count}).vgprs; });
    write_steps(json, "sgprs", most_padded_sgprs, [&](int count) {
      return allocate(unit, {.sgprs = count}).sgprs.value_or(unlimited);
    });
    write_steps(json, "lds_bytes", unit.max_lds, [&](int bytes) {
      return static_cast<int>(allocate(unit, {.lds_bytes = bytes}).lds_bytes);
    });
  });
  json.attributeArray("shapes", [&] {
    for (int size = unit.wave_size; size <= max_workgroup_size; size += unit.wave_size)
      json.object([&] { write_shape(json, unit, size); });
  });
}

/// What VGPRs and AGPRs take together, as `[VGPRS][AGPRS]`.
void write_totals(Json& json, const Unit& unit) {
  json.attributeArray("totals", [&] {
    for (int vgprs = 0; vgprs <= max_registers_per_kind; ++vgprs)
      json.array([&] {
        for (int agprs = 0; agprs <= max_registers_per_kind; ++agprs)
          json.value(unit.total_vgprs(vgprs, agprs));
      });
  });
}

void write_architecture(Json& json, const Target& target, bool also_without_trap_handler) {
  if (const AgprFile agprs = target.architecture->agprs; agprs != AgprFile::none)
    json.attributeObject("agprs", [&] {
      json.attribute("unified", agprs == AgprFile::unified);
      write_totals(json, make_unit(target));
    });
  write_objects(json, "units", modes_of(target, also_without_trap_handler),
                [&](Mode mode) { write_unit(json, make_unit(target, mode), mode); });
}

/// The names of dies, families and further cards, under each target that `-t` says they can be.
std::map<const Target*, Cell::Words> other_names() {
  std::map<const Target*, Cell::Words> names;
  for (const Alias& alias : aliases) names[find_target(alias.target)].push_back(alias.name);
  for (const device_tables::Row& row :
       llvm::concat<const device_tables::Row>(device_tables::chips, device_tables::cards))
    for (const std::string_view name : llvm::split(row.names, '|'))
      for (const Target* target : read_device_name(name).candidates) names[target].push_back(name);
  return names;
}

void write_target(Json& json, const Target& target, std::ptrdiff_t architecture) {
  write_cell(json, "name", target.name);
  json.attribute("architecture", architecture);
  Cell::Words names;
  for (const Product& product : products)
    if (product.target == target.name) names.push_back(product.name);
  write_cell(json, "products", std::move(names));
  // Targets with one architecture can differ in this.
  json.attributeObject("max_scratch", [&] {
    for (const Mode mode : modes_of(target, false))
      if (const Unit unit = make_unit(target, mode); !mode.cu_mode)
        json.attribute(std::to_string(unit.wave_size), unit.max_scratch);
  });
  const std::vector<std::string> sentences = caveats_of(target);
  write_cell(json, "caveats", Cell::words(sentences));
}

}  // namespace

void write_what_if(Json& json, std::span<const Kernel> kernels) {
  llvm::SetVector<const Target*> offered;
  if (llvm::any_of(kernels, [](const Kernel& kernel) { return kernel.is_calculation; }))
    for (const Target& target : targets) offered.insert(&target);
  bool also_without_trap_handler = false;
  for (const Kernel& kernel : kernels) {
    if (kernel.occupancy) offered.insert(unit_of(kernel).target);
    also_without_trap_handler |= !kernel.mode.trap_handler;
  }

  std::map<const Target*, Cell::Words> names = other_names();
  std::vector<const Target*> examples;  // One of each architecture.
  write_objects(json, "targets", offered, [&](const Target* target) {
    const auto at =
        std::ranges::find(examples, target->architecture, &Target::architecture) - examples.begin();
    if (at == std::ssize(examples)) examples.push_back(target);
    write_target(json, *target, at);
    write_cell(json, "other_names", std::move(names[target]));
  });
  write_objects(json, "architectures", examples, [&](const Target* target) {
    write_architecture(json, *target, also_without_trap_handler);
  });
}

}  // namespace gfxocc::html
