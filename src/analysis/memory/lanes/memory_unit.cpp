// Forms the address of each memory instruction from its operands, shows it to the observer, and
// gives a load its result. That is unknown, unless all lanes load one address or it is a spill.
#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/lanes/executor.hpp"

namespace gfxocc::machine {

Term Executor::lds_address(const Operation& operation) {
  const MemoryAccess& access = *operation.memory;
  if (!access.data_in_lds && access.has_vector_address())
    return wave_.read(operation.operand(access.vector_address));
  const Word slot = LdsInstruction{.width = access.width}.slot();
  const Word offset = access.data_in_lds ? access.offsets[0] : 0;
  return algebra_.add(
      algebra_.bit_and(wave_.read(m0_register), access.data_in_lds ? 0x3'ffff : 0xffff),
      algebra_.by_lane([=](int lane) { return offset + slot * lane; }));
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
    if (sum_in(address).unknown_bits == 0 && !is_near(algebra_, whole))
      return whole.high.unknown_bits != 0 ? unknown_term(whole.high.cause)
                                          : algebra_.unknown(Uncertainty::runtime_arithmetic);
  }
  // gfx1250 can scale the offset by the width, through a bit among its cache flags.
  if (has_base && launch_.target->architecture == &architectures::gfx125 &&
      operation.operands.back().number >= 1 << 11)
    return algebra_.unknown(Uncertainty::instruction);
  if (has_base) address = algebra_.add(address, wave_.read(operation.operand(access.scalar_base)));
  return algebra_.add(address, access.offsets[0]);
}

/// The hardware drops the lanes whose offset is past the buffer's size. The scalar offset has no
/// part in that.
void Executor::drop_out_of_range(Execution& execution, Term& offset) {
  const Operation& operation = *execution.instruction.operation;
  const Operand descriptor = operation.operand(operation.memory->scalar_base);
  const Term size = wave_.read(descriptor, 2);
  const Term flags = wave_.read(descriptor, 3);
  const bool selects_check = launch_.target->generation >= 10;
  constexpr Word checks_offset = 3;
  if (selects_check && flags.is_constant() && (flags.number >> 28 & 3) != checks_offset) return;
  constexpr Word stride_field = 0x3fff'0000;
  const bool has_size = size.is_constant() && (!selects_check || flags.is_constant()) &&
                        launch_.target->architecture != &architectures::gfx125 &&
                        algebra_.bit_and(wave_.read(descriptor, 1), stride_field).is_constant(0);
  if (has_size && size.number > masked_offset) return;

  LaneBits sure = ~LaneBits{0};
  LaneBits possible = sure;
  if (offset.polynomial != nullptr) {
    sure = offset.polynomial->sure;
    possible = offset.polynomial->possible;
    offset = algebra_.unmasked(offset);
  }
  const Term sum = sum_in(offset);
  if (sum.is_sum()) {
    // An offset that is only partly known is taken to be in range, unless it is near the mask.
    constexpr Word margin = 1U << 28;
    const bool is_exact = has_size && offset.is_known();
    possible &= lanes_where(wave_.size, [&](int lane) {
      return is_exact ? sum.at(lane) < size.number
                      : sum.at(lane) - (masked_offset - margin) >= 2 * margin;
    });
    if (has_size && !is_exact && size.number < masked_offset - margin) sure = 0;
  }
  execution.assumes_range = !has_size && (execution.possible & ~(sure & possible)) != 0;
  execution.possible &= possible;
  execution.sure &= sure & possible;
}

/// The descriptor is taken to be that of a plain buffer, unless it is known not to be.
void Executor::locate_in_buffer(Execution& execution) {
  const Operation& operation = *execution.instruction.operation;
  const MemoryAccess& access = *operation.memory;
  const Operand descriptor = operation.operand(access.scalar_base);
  constexpr Word adds_lane_number = 1U << 23;
  const Term flags = wave_.read(descriptor, 3);
  execution.address = algebra_.unknown(Uncertainty::descriptor);
  if (access.has_index || (flags.is_constant() && (flags.number & adds_lane_number) != 0)) return;
  Term offset = algebra_.add(
      access.has_vector_address() ? wave_.read(operation.operand(access.vector_address)) : Term(),
      access.offsets[0]);
  drop_out_of_range(execution, offset);
  execution.address = algebra_.add(
      offset,
      algebra_.add(wave_.read(descriptor), wave_.read(operation.operand(access.scalar_offset))));
}

/// A flat address is in LDS if its upper half is the aperture's, and in global memory if it is an
/// offset from an argument. Of any other, nothing says where it is.
void Executor::locate_flat(Execution& execution) {
  const Operation& operation = *execution.instruction.operation;
  const Pointer aperture =
      wave_.read(operation.operand(operation.memory->vector_address), 1).uniform.pointer;
  execution.is_in_lds = aperture == Pointer::lds;
  if (aperture == Pointer::maybe_lds) execution.address = algebra_.unknown(Uncertainty::divergent);
  if (execution.is_in_lds || sum_in(execution.address).uniform.pointer != Pointer::none) return;
  Execution doubt = execution;
  doubt.is_in_lds = doubt.is_in_doubt = true;
  observer_(doubt);
}

std::uint64_t Executor::identity_of_operands(const Operation& operation) {
  const MemoryAccess& access = *operation.memory;
  const Value* lanes = wave_.value_of(operation.operand(access.vector_address));
  if (lanes == nullptr) return 0;
  auto identity = static_cast<std::uint64_t>(std::bit_cast<std::uintptr_t>(lanes));
  for (const std::uint8_t place : {access.scalar_base, access.scalar_offset}) {
    const Term term = place != MemoryAccess::no_operand ? wave_.read(operation.operand(place)) : 0;
    identity = Algebra::hash_names(identity, term.uniform.name + term.number);
  }
  return identity;
}

Execution Executor::observe(const Instruction& instruction) {
  using enum AddressSpace;
  const Operation& operation = *instruction.operation;
  const MemoryAccess& access = *operation.memory;
  Execution execution{.instruction = instruction,
                      .symbols = algebra_.symbols,
                      .address = algebra_.unknown(Uncertainty::instruction),
                      .possible = algebra_.active,
                      .sure = masks_.sure(wave_.state.exec) & algebra_.active,
                      .keys = wave_.keys_of_active_lanes(),
                      .is_certain = wave_.state.path_weight == State::certain,
                      .is_in_lds = access.space == lds,
                      .assumes_signs = algebra_.has_assumed_signs};
  if (fills_lds(access, *launch_.target)) {
    Execution filling = execution;
    filling.address = lds_address(operation);
    filling.is_in_lds = true;
    observer_(filling);
  }
  execution.is_scratch =
      access.space == buffer &&
      wave_.read(operation.operand(access.scalar_base), 2).uniform.name == scratch_descriptor_;
  if (!execution.is_scratch && is_traced(operation)) {
    if (access.space == buffer)
      locate_in_buffer(execution);
    else
      execution.address = access.space == lds ? lds_address(operation) : global_address(operation);
    check_shape_of(execution.address);
    if (access.space == flat) locate_flat(execution);
    if (!execution.address.is_sum()) execution.operands = identity_of_operands(operation);
  }
  observer_(execution);
  return execution;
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

  const Execution execution = observe(instruction);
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
                                         ? algebra_.new_input()
                                         : load_constant(algebra_.add(address, 4 * word),
                                                         std::min<int>(access.width, 4)));
}

}  // namespace gfxocc::machine
