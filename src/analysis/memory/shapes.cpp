#include "analysis/memory/shapes.hpp"

#include <llvm/BinaryFormat/ELF.h>

#include "analysis/memory/arguments.hpp"
#include "analysis/memory/slopes.hpp"

namespace gfxocc::machine {
namespace {

bool has_known_size(const Kernel& kernel) { return kernel.workgroup_size_from < SizeSource::bound; }

/// A bound that the author has chosen is mostly the size.
int likely_size(const Kernel& kernel) {
  return std::min(kernel.has_default_bound() ? assumed_workgroup_size : kernel.workgroup_size,
                  max_workgroup_size);
}

bool is_launchable(const Kernel& kernel, const Shape& shape) {
  if (shape.size() > max_workgroup_size || shape.size() == shape.x) return false;
  if (has_known_size(kernel)) return shape.size() == kernel.workgroup_size;
  return shape.size() <= kernel.workgroup_size || kernel.workgroup_size_from == SizeSource::assumed;
}

/// A square tile, with or without padding or a halo, has a work-item for each element.
std::optional<int> side_of_tile(const Kernel& kernel, const IdUses& uses) {
  if (!uses.tile_row || *uses.tile_row < 8 || *uses.tile_row >= 64) return std::nullopt;
  const auto side = static_cast<int>(std::bit_floor<unsigned>(*uses.tile_row));
  return kernel.lds_bytes >= ByteCount{side} * *uses.tile_row * uses.tile_element_bytes
             ? std::optional(side)
             : std::nullopt;
}

}  // namespace

WaveLaunch bare_launch(KernelCode& code) {
  return {.target = code.kernel.compiled_for,
          .wave_size = code.kernel.mode.wave_size,
          .entry = &entry_of(code),
          .settings = code.symbol.launch_settings,
          .packs_ids = code.program().decoder().packs_work_item_ids()};
}

WaveLaunch given_launch(KernelCode& code) {
  const Kernel& kernel = code.kernel;
  WaveLaunch launch = bare_launch(code);
  // A disassembly has lost its descriptor, but its kernel still starts with the ids.
  if (launch.settings)
    launch.id_axes = std::min(static_cast<int>(*launch.settings >> 11 & 3) + 1, 3);
  else if (code.context.object.elf().os_abi() == llvm::ELF::ELFOSABI_AMDGPU_HSA)
    launch.id_axes = code.ask<find_id_uses>().axes;
  launch.size_is_known = has_known_size(kernel);
  launch.fixed = given_arguments(code);

  const auto fits = [&](const std::optional<Shape>& shape) {
    return shape && shape->size() == kernel.workgroup_size && shape->size() <= max_workgroup_size;
  };
  if (fits(kernel.shape)) {
    launch.shape = *kernel.shape;
    launch.shape_from = kernel.shape_from;
  } else if (fits(launch.entry->required_shape)) {
    launch.shape = *launch.entry->required_shape;
    launch.shape_from = SizeSource::required;
  } else {
    launch.shape = {std::clamp(kernel.workgroup_size, 1, max_workgroup_size)};
    launch.shape_is_assumed = true;
  }
  return launch;
}

std::optional<Shape> infer_shape(KernelCode& code) {
  const Kernel& kernel = code.kernel;
  const IdUses& uses = code.ask<find_id_uses>();
  const auto [in_x, in_y, in_z] = uses.extents;
  // A workgroup that is wider than a row of its data would have work-items overlap.
  const bool has_width = in_x && *in_x <= uses.row.value_or(*in_x);
  const std::optional<int> x = has_width ? in_x : side_of_tile(kernel, uses);
  if (!x || (uses.has_z && !in_z)) return std::nullopt;

  Shape shape{*x, 1, in_z.value_or(1)};
  const int rest = shape.size();
  shape.y = has_width ? in_y.value_or(likely_size(kernel) / rest) : *x;
  // A tile of up to 32 columns is often walked by fewer rows of work-items than it has. A wider one
  // is also walked by fewer columns, and then its extents say nothing.
  constexpr int widest_walked_tile = 32;
  if (!is_launchable(kernel, shape) && shape.x <= widest_walked_tile)
    shape.y = std::min(kernel.workgroup_size, max_workgroup_size) / rest;
  const bool fills_waves = has_known_size(kernel) || shape.size() % 32 == 0;
  return shape.y > 0 && fills_waves && is_launchable(kernel, shape) ? std::optional(shape)
                                                                    : std::nullopt;
}

std::vector<Shape> plausible_shapes(KernelCode& code) {
  const IdUses& uses = code.ask<find_id_uses>();
  const int size = likely_size(code.kernel);
  std::vector<Shape> shapes;
  for (const int x : {16, 32, 64, 8}) {
    const int z = uses.has_z ? (x <= 16 ? 4 : 2) : 1;
    const Shape shape{x, size / (x * z), z};
    if (shape.size() == size && x <= uses.row.value_or(x) && is_launchable(code.kernel, shape))
      shapes.push_back(shape);
  }
  return shapes;
}

}  // namespace gfxocc::machine
