// The symbols of an address: the ids that a wave starts with, and what it loads of its arguments
// and of the dispatch packet. Each is a constant if the launch gives it, and otherwise a uniform.
#include "analysis/memory/lanes/executor.hpp"

namespace gfxocc::machine {
namespace {

// gfx12 keeps the wave's number in these bits of this register.
constexpr int wave_number_ttmp = first_ttmp + 8;
constexpr int wave_number_at = 25;

}  // namespace

void Executor::start_wave(int number, const RegisterSet& needed) {
  const int lanes = std::min(launch_.shape.size() - std::max(number, 0) * wave_.size, wave_.size);
  const Mask exec = masks_.of(~LaneBits{0} >> (most_lanes - lanes));
  wave_.enter({.exec = exec, .not_empty = exec});
  // A value gets its name when it is first read, which must be before the paths part.
  for (int index = first_sgpr; index < first_spill_slot; ++index)
    if (index < register_count ? needed.has(index) : launch_.target->generation >= 12)
      wave_.read(index);
  if (launch_.id_axes == 0) return wave_.set_exec(masks_.intersect(exec, masks_.condition()));

  const auto name_in = [&](std::optional<int> sgpr) {
    return sgpr ? std::optional(wave_.read(first_sgpr + *sgpr).uniform.name) : std::nullopt;
  };
  dispatch_ = name_in(launch_.entry->dispatch_sgpr);
  arguments_ = name_in(launch_.entry->arguments_sgpr);
  if (launch_.entry->has_scratch_descriptor) scratch_descriptor_ = name_in(2);

  const Term wave = number == any_wave
                        ? algebra_.new_uniform(std::bit_ceil<Word>(launch_.waves()) - 1)
                        : Term(number);
  if (launch_.target->generation >= 12)
    wave_.write(wave_number_ttmp, algebra_.insert(algebra_.new_input(), wave, wave_number_at, 5));
  set_group_ids();
  set_work_item_ids(wave);
}

void Executor::set_group_ids() {
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<int> index = launch_.group_id_register(axis);
    if (!index) continue;
    Term id = algebra_.new_input();
    id.uniform.headroom = Uniform::headroom_of_ids;
    const bool holds_two = launch_.target->generation >= 12 && axis > 0;
    wave_.write(*index, launch_.group_id ? *launch_.group_id * (holds_two ? 0x1'0001 : 1) : id);
  }
}

void Executor::set_work_item_ids(const Term& wave) {
  const std::array sizes{launch_.shape.x, launch_.shape.y, launch_.shape.z};
  Term rest = algebra_.add(algebra_.by_lane(std::identity()), algebra_.multiply(wave, wave_.size));
  int items_left = launch_.shape.size();
  Term packed;
  for (int axis = 0; axis < launch_.id_axes; ++axis) {
    const auto size = static_cast<Word>(sizes.at(axis));
    items_left /= sizes.at(axis);
    Term id = std::exchange(rest, {});
    if (items_left > 1 && id.is_plain()) {
      rest = algebra_.lanewise([=](Word item, Word, Word) { return item / size; }, id);
      id = algebra_.lanewise([=](Word item, Word, Word) { return item % size; }, id);
    } else if (items_left > 1) {
      rest = algebra_.shift_right(id, std::countr_zero(size));
      id = algebra_.bit_and(id, size - 1);
    }
    if (axis > 0 && launch_.shape_is_assumed) {
      id.unknown_bits = bits_below(id_bits);
      id.cause = {Uncertainty::shape};
    }
    packed = algebra_.bit_or(packed, algebra_.shift_left(id, id_bits * axis));
    if (!launch_.packs_ids) wave_.write(first_vgpr + axis, id);
  }
  if (launch_.packs_ids) wave_.write(first_vgpr, packed);
}

/// Arguments never change, so two loads of one are equal.
Term Executor::argument_at(int offset) {
  const EntryFacts& entry = *launch_.entry;
  Term term = algebra_.new_input();
  term.uniform.name = Algebra::hash_names(*arguments_, offset);
  const auto after = std::ranges::upper_bound(entry.arguments, offset, {}, &KernelArgument::offset);
  const KernelArgument* argument = after != entry.arguments.begin() ? &*std::prev(after) : nullptr;
  if (argument != nullptr && offset < argument->offset + argument->size) {
    const auto position = argument - entry.arguments.data();
    if (argument->is_value && argument->size >= 4)
      algebra_.symbols.declare(term.uniform.name, {offset});
    if (argument->is_pointer && offset == argument->offset &&
        position + 1 < static_cast<int>(Pointer::maybe_lds))
      term.uniform.pointer = static_cast<Pointer>(position + 1);
  }
  if (const auto first = entry.group_count_offset;
      first && offset >= *first && offset < *first + 12)
    term.uniform.headroom = Uniform::headroom_of_ids;
  return term;
}

/// From an address that all lanes share.
Term Executor::load_constant(const Term& address, int width) {
  const bool is_argument = address.uniform.name == arguments_;
  const bool is_in_packet = address.uniform.name == dispatch_;
  if ((!is_argument && !is_in_packet) || address.number > UINT16_MAX) return algebra_.new_input();
  const auto offset = static_cast<int>(address.number);
  Term loaded = is_argument && width == 4 ? argument_at(offset) : algebra_.new_input();

  const auto fix = [&](const FixedBytes& fixed) {
    const int first = std::max(offset, fixed.offset);
    const int bytes = std::min(offset + width, fixed.offset + fixed.size) - first;
    if (bytes <= 0) return;
    const auto value = static_cast<Word>(fixed.value >> (8 * (first - fixed.offset)));
    const int bits = 8 * bytes;
    // Whether a narrow load extends the sign is not kept, so a negative value stays unknown.
    if (bytes == 4 || (bytes == width && (value >> (bits - 1) & 1) == 0))
      loaded = value & bits_below(bits);
    else if (width == 4)
      loaded = algebra_.insert(loaded, value, 8 * (first - offset), bits);
  };
  if (is_argument) std::ranges::for_each(launch_.fixed, fix);

  const std::optional<int> sizes_at =
      is_argument ? launch_.entry->group_size_offset : size_in_dispatch_packet;
  if (!sizes_at) return loaded;
  if (offset >= *sizes_at && offset < *sizes_at + 6 && loaded.uniform)
    loaded.uniform.headroom = Uniform::headroom_of_ids;
  const std::array sizes{launch_.shape.x, launch_.shape.y, launch_.shape.z};
  const int known_axes = launch_.size_is_known ? (launch_.shape_is_assumed ? 1 : 3) : 0;
  for (int axis = 0; axis < known_axes; ++axis) fix({*sizes_at + 2 * axis, 2, sizes.at(axis)});
  // The field behind the sizes is reserved, and the compiler relies on its being 0.
  if (is_in_packet) fix({*sizes_at + 6, 2, 0});
  return loaded;
}

}  // namespace gfxocc::machine
