#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/lanes/executor.hpp"

namespace gfxocc::machine {
namespace {

constexpr int size_in_dispatch_packet = 4;

}  // namespace

std::optional<Word> Executor::workgroup_size_at(const Term& address) const {
  std::optional<int> first;
  if (address.uniform.name == dispatch_) first = size_in_dispatch_packet;
  if (address.uniform.name == arguments_) first = launch_.entry.group_size_offset;
  if (!first || !launch_.size_is_known) return std::nullopt;
  const Word offset = address.number - *first;
  const std::array sizes{launch_.shape.x, launch_.shape.y, launch_.shape.z};
  if (offset % 2 != 0 || offset / 2 >= (launch_.shape_is_assumed ? 1 : sizes.size()))
    return std::nullopt;
  return sizes.at(offset / 2);
}

/// From an address that all lanes share. Arguments never change, so two loads of one are equal.
Term Executor::load_constant(const Term& address, int width) {
  const auto low = workgroup_size_at(address);
  if (width == 2 && low) return *low;
  Term loaded = algebra_.new_uniform();
  if (width != 4) return loaded;
  if (address.uniform.name == arguments_)
    loaded.uniform.name = Algebra::hash_names(*arguments_, address.number);
  if (low) loaded = algebra_.insert(loaded, *low, 0, 16);
  if (const auto high = workgroup_size_at(algebra_.add(address, 2)))
    loaded = algebra_.insert(loaded, *high, 16, 16);
  return loaded;
}

Term Executor::lds_address(const Operation& operation) {
  if (operation.memory->has_vector_address())
    return wave_.read(operation.operand(operation.memory->vector_address));
  return algebra_.add(algebra_.bit_and(wave_.read(m0_register), 0xffff),
                      algebra_.by_lane([](int lane) { return 4 * lane; }));
}

Term Executor::global_address(const Operation& operation) {
  const MemoryAccess& access = *operation.memory;
  const bool has_base = access.scalar_base != MemoryAccess::no_operand;
  const Operand lanes = operation.operand(access.vector_address);
  Term address;
  if (!access.has_vector_address()) {
    address = algebra_.by_lane([](int lane) { return 4 * lane; });
  } else if (has_base) {
    address = wave_.read(lanes);
  } else {
    const Wide whole = read_wide(lanes);
    address = whole.low;
    if (address.unknown_bits == 0 && !is_near(algebra_, whole))
      return whole.high.unknown_bits != 0 ? whole.high
                                          : algebra_.unknown(Uncertainty::runtime_arithmetic);
  }
  // gfx1250 can scale the offset by the width, through a bit among its cache flags.
  if (has_base && launch_.target.architecture == &architectures::gfx125 &&
      operation.operands.back().number >= 1 << 11)
    return algebra_.unknown(Uncertainty::instruction);
  if (has_base) address = algebra_.add(address, wave_.read(operation.operand(access.scalar_base)));
  return algebra_.add(address, access.offsets[0]);
}

/// The descriptor is taken to be that of a plain buffer, unless it is known not to be.
Term Executor::buffer_address(const Operation& operation) {
  const MemoryAccess& access = *operation.memory;
  const Operand descriptor = operation.operand(access.scalar_base);
  constexpr Word adds_lane_number = 1U << 23;
  const Term flags = wave_.read(descriptor, 3);
  if (access.has_index || (flags.is_constant() && (flags.number & adds_lane_number) != 0))
    return algebra_.unknown(Uncertainty::descriptor);
  const Term start =
      algebra_.add(wave_.read(descriptor), wave_.read(operation.operand(access.scalar_offset)));
  const Term lanes =
      access.has_vector_address() ? wave_.read(operation.operand(access.vector_address)) : Term();
  return algebra_.add(lanes, algebra_.add(start, access.offsets[0]));
}

void Executor::forget_spills() {
  wave_.fill(first_spill_slot, first_spill_slot + static_cast<int>(spill_addresses_.size()),
             nullptr);
}

Term Executor::scratch_address(const Operation& operation) {
  const MemoryAccess& access = *operation.memory;
  if (access.has_vector_address()) return algebra_.unknown(Uncertainty::scratch);
  if (access.space == AddressSpace::scratch) {
    if (access.scalar_base == MemoryAccess::no_operand) return access.offsets[0];
    return algebra_.add(access.offsets[0], wave_.read(operation.operand(access.scalar_base)));
  }
  // A buffer's scalar offset counts the bytes of all lanes.
  const Term start = wave_.read(operation.operand(access.scalar_offset));
  if (!start.is_constant() || start.number % wave_.size != 0 ||
      operation.kind() != OpcodeClass::buffer_access)
    return algebra_.unknown(Uncertainty::scratch);
  return access.offsets[0] + start.number / wave_.size;
}

/// Only whole words at constant addresses are followed, which is what spills are.
void Executor::execute_scratch(const Operation& operation) {
  const MemoryAccess& access = *operation.memory;
  const bool is_load = access.kind == AccessKind::load;
  const Term address = scratch_address(operation);
  clobber(operation, algebra_.unknown(Uncertainty::scratch));
  if (access.data_in_lds || !address.is_constant() || address.number % 4 != 0 || access.width < 4)
    return is_load ? void() : forget_spills();

  const Operand data = operation.operand(access.data);
  for (int word = 0; word < access.width / 4; ++word) {
    const Word at = address.number + 4 * word;
    const int slot = first_spill_slot +
                     static_cast<int>(llvm::find(spill_addresses_, at) - spill_addresses_.begin());
    const bool is_new = !llvm::is_contained(spill_addresses_, at);
    const Term term = is_load ? (is_new ? algebra_.unknown(Uncertainty::scratch) : wave_.read(slot))
                              : wave_.read(data, word);
    check_shape_of(term.is_unknown() ? term : Term());
    if (is_new && (term.is_unknown() || slot == first_lane_spill)) continue;
    if (is_new) spill_addresses_.push_back(at);
    if (!is_load)
      wave_.write(slot, term);
    else if (!term.is_unknown())
      wave_.write(data, term, word);
  }
}

void Executor::execute_memory(const Instruction& instruction) {
  using enum AddressSpace;
  const Operation& operation = *instruction.operation;
  const MemoryAccess& access = *operation.memory;
  const bool is_load = access.kind == AccessKind::load && !access.data_in_lds;
  if (operation.unit() == ExecutionUnit::smem) {
    Term address =
        algebra_.add(wave_.read(operation.operand(access.scalar_base)), access.offsets[0]);
    if (access.scalar_offset != MemoryAccess::no_operand)
      address = algebra_.add(address, wave_.read(operation.operand(access.scalar_offset)));
    clobber(operation, {});
    for (int word = 0; is_load && access.space == global && word * 4 < access.width; ++word)
      wave_.write(operation.operand(0),
                  load_constant(algebra_.add(address, 4 * word), std::min<int>(access.width, 4)),
                  word);
    return;
  }

  if (access.space == scratch) return execute_scratch(operation);

  Execution execution{instruction, algebra_.unknown(Uncertainty::instruction), algebra_.active,
                      masks_.sure(wave_.state.exec) & algebra_.active,
                      wave_.state.path_weight == State::certain};
  execution.is_scratch =
      access.space == buffer &&
      wave_.read(operation.operand(access.scalar_base), 2).uniform.name == scratch_descriptor_;
  if (!execution.is_scratch && is_traced(operation)) {
    if (access.space == lds)
      execution.address = lds_address(operation);
    else
      execution.address =
          access.space == buffer ? buffer_address(operation) : global_address(operation);
    check_shape_of(execution.address);
  }
  observer_(execution);
  if (execution.is_scratch) return execute_scratch(operation);
  // Another descriptor may be a copy of that of scratch memory.
  if (!is_load && (access.space == flat || (access.space == buffer && scratch_descriptor_)))
    forget_spills();
  if (operation.writes.empty()) return;

  clobber(operation, algebra_.unknown(Uncertainty::loaded));
  const Term address = algebra_.as_uniform(execution.address);
  if (!is_load || !address.is_uniform() || (access.space != lds && access.space != global) ||
      access.rearranges)
    return;
  const RegisterRange result = operation.result();
  for (int word = 0; word < result.count; ++word)
    wave_.write(result.first + word, access.space == lds
                                         ? algebra_.new_uniform()
                                         : load_constant(algebra_.add(address, 4 * word),
                                                         std::min<int>(access.width, 4)));
}

}  // namespace gfxocc::machine
