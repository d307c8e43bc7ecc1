// Machine code does not mark its spills, and a private array uses the very same instructions. A
// spill is taken to be a move to or from a fixed slot that is both stored and loaded, of a kind
// that the kernel's counts allow. AGPRs are the exception to the counts: the compiler parks values
// there without counting them, so any AGPR that no matrix instruction names is such a slot.
//
// A callee has no counts, and its slots are fixed relative to its stack or frame pointer.
#include "analysis/spills/moves.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseSet.h>

#include <algorithm>

namespace gfxocc::machine {
namespace {

// By LLVM's calling convention.
constexpr int callee_descriptor = first_sgpr;
constexpr int stack_pointer = first_sgpr + 32;
constexpr int frame_pointer = first_sgpr + 33;

bool may_have_scratch(const Kernel& kernel) {
  return kernel.scratch_bytes != 0 || kernel.dynamic_stack == true;
}

/// Before gfx940 and gfx11, scratch is reached with buffer instructions.
bool scratch_is_a_buffer(const Target& target) {
  return target.generation < 11 && !target.has(traits::always_flat_scratch);
}

/// Slots of all kinds in one numbering, in which neighbours stay neighbours.
std::int64_t slot_of(SpillKind kind, std::int64_t number, int base_register = 0) {
  return ((std::int64_t{base_register} * 4 + static_cast<int>(kind)) << 36) + number;
}

struct Candidate {
  SpillMove move;
  std::int64_t slot = 0;
};

int descriptor_of(const Operation& access) {
  return access.operand(access.memory->scalar_base).registers.first;
}

/// Triton's kernels start with a block that only loads their arguments, for firmware that does not,
/// and then jumps over padding.
const Block& first_block_of_work(const FlowGraph& graph) {
  const Block& first = graph.blocks.front();
  const bool skips_padding =
      first.successors.size() == 1 && graph.blocks.size() > 1 && !graph.blocks[1].is_reachable;
  return skips_padding ? graph.blocks[first.successors.front().to] : first;
}

/// A kernel begins by adding its wave's offset to the descriptor of scratch. That tells it from the
/// descriptors of the kernel's own buffers.
std::optional<int> scratch_descriptor(const DecodedFunction& function) {
  RegisterSet descriptors;
  for (const Instruction& each : function.instructions)
    if (each.operation->kind() == OpcodeClass::buffer_access)
      descriptors.add(range_of(descriptor_of(*each.operation)));
  std::optional<int> unused;  // Where only flat instructions or callees reach scratch.
  for (const Instruction& each : function.instructions_of(first_block_of_work(function.graph))) {
    const Operation& add = *each.operation;
    const int result = add.result().first;
    if (!add.meaning().adds() || !add.result().is_scalar() ||
        add.source(0).registers.first != result || !add.source(1).registers.is_scalar())
      continue;
    if (descriptors.has(result)) return result;
    if (result == first_sgpr) unused = result;
  }
  return unused;
}

class MoveReader {
 public:
  MoveReader(const Kernel& kernel, const DecodedFunction& function, bool is_callee)
      : wave_size_(kernel.mode.wave_size),
        is_callee_(is_callee),
        has_scratch_buffer_(scratch_is_a_buffer(*kernel.compiled_for) &&
                            (is_callee || may_have_scratch(kernel))),
        spills_to_scratch_(is_callee || (may_have_scratch(kernel) && kernel.vgpr_spills != 0)),
        spills_to_lanes_(is_callee || kernel.sgpr_spills != 0) {
    if (has_scratch_buffer_)
      descriptor_ = is_callee ? callee_descriptor : scratch_descriptor(function);
    for (const Instruction& instruction : function.instructions) {
      const Operation& operation = *instruction.operation;
      if (operation.unit() != ExecutionUnit::matrix) continue;
      for (const RegisterRange& range : operation.reads) matrix_registers_.add(range);
      for (const RegisterRange& range : operation.writes) matrix_registers_.add(range);
    }
  }

  [[nodiscard]] bool is_in_scratch(const Operation& operation) const {
    if (operation.kind() == OpcodeClass::scratch_access) return true;
    return operation.kind() == OpcodeClass::buffer_access && has_scratch_buffer_ &&
           (!descriptor_ || descriptor_of(operation) == descriptor_);
  }

  [[nodiscard]] std::optional<Candidate> read(const Instruction& instruction) const {
    const Operation& operation = *instruction.operation;
    const RegisterRange source = operation.source(0).registers;
    const RegisterRange result = operation.result();
    switch (operation.kind()) {
      case OpcodeClass::write_lane:
        return source.is_scalar() ? lane_move(true, source, result, operation.source(1))
                                  : std::nullopt;
      case OpcodeClass::read_lane:
        return lane_move(false, result, source, operation.source(1));
      case OpcodeClass::write_agpr:
        return agpr_move(true, source, result);
      case OpcodeClass::read_agpr:
        return agpr_move(false, result, source);
      default:
        return is_in_scratch(operation) ? scratch_move(instruction) : std::nullopt;
    }
  }

 private:
  static Candidate candidate(SpillKind kind, bool is_store, RegisterRange held, std::int64_t slot) {
    return {{.kind = kind, .is_store = is_store, .registers = held}, slot};
  }

  [[nodiscard]] std::optional<Candidate> lane_move(bool is_store, RegisterRange sgpr,
                                                   RegisterRange vgpr, const Operand& lane) const {
    if (!spills_to_lanes_ || !lane.is_number()) return std::nullopt;
    return candidate(SpillKind::lane, is_store, sgpr,
                     slot_of(SpillKind::lane, (vgpr.first * 64) + (lane.number & 63)));
  }

  [[nodiscard]] std::optional<Candidate> agpr_move(bool is_store, RegisterRange vgpr,
                                                   RegisterRange agpr) const {
    if (!agpr.is_agpr() || matrix_registers_.has(agpr.first)) return std::nullopt;
    return candidate(SpillKind::agpr, is_store, vgpr, slot_of(SpillKind::agpr, agpr.first));
  }

  [[nodiscard]] std::optional<Candidate> scratch_move(const Instruction& instruction) const {
    const Operation& operation = *instruction.operation;
    const MemoryAccess& access = *operation.memory;
    if (!spills_to_scratch_ || access.has_vector_address()) return std::nullopt;
    const bool is_buffer = access.space == AddressSpace::buffer;
    int base =
        operation.operand(is_buffer ? access.scalar_offset : access.scalar_base).registers.first;
    if (!is_callee_) {
      if (!is_buffer && !instruction.target) return std::nullopt;
      base = 0;
    } else if (base != stack_pointer && base != frame_pointer) {
      return std::nullopt;
    }
    // A buffer's scalar offset counts the bytes of all lanes; an unknown one is the wave's start.
    const auto start = static_cast<std::int32_t>(instruction.target.value_or(0));
    const std::int64_t offset =
        (is_buffer ? start / wave_size_ : start) + std::int64_t{access.offsets[0]};
    return candidate(SpillKind::scratch, access.kind == AccessKind::store,
                     operation.operand(access.data).registers,
                     slot_of(SpillKind::scratch, offset / 4, base));
  }

  int wave_size_;
  bool is_callee_;
  bool has_scratch_buffer_;
  bool spills_to_scratch_;
  bool spills_to_lanes_;
  std::optional<int> descriptor_;
  RegisterSet matrix_registers_;
};

void keep_those_that_come_back(std::vector<Candidate>& candidates) {
  std::array<llvm::DenseSet<std::int64_t>, 2> touched;  // By loads, and by stores.
  for (const auto& [move, slot] : candidates)
    for (int at = 0; at < move.slots(); ++at) touched.at(move.is_store ? 1 : 0).insert(slot + at);
  std::erase_if(candidates, [&](const Candidate& each) {
    for (int at = 0; at < each.move.slots(); ++at)
      if (touched.at(each.move.is_store ? 0 : 1).contains(each.slot + at)) return false;
    // An AGPR can also be filled by a load, or emptied by a store.
    return each.move.kind != SpillKind::agpr;
  });
}

void number_slots(const std::vector<Candidate>& candidates, SpillMoves& found) {
  std::vector<std::int64_t> slots;
  for (const auto& [move, slot] : candidates)
    for (int at = 0; at < move.slots(); ++at) slots.push_back(slot + at);
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  found.slots.resize(slots.size());
  for (auto [move, slot] : candidates) {
    move.first_slot = static_cast<int>(std::ranges::lower_bound(slots, slot) - slots.begin());
    std::fill_n(found.slots.begin() + move.first_slot, move.slots(), move.kind);
    found.moves.push_back(move);
  }
}

void find_origins(const DecodedFunction& function, SpillMoves& found) {
  constexpr RegisterRange results_of_calls = range_of(first_vgpr, 32);
  std::vector<std::optional<std::size_t>> last_writer(register_count);
  std::vector<std::optional<std::size_t>> origin_of_slot(found.slots.size());
  std::size_t at = 0;
  for (SpillMove& move : found.moves) {
    const std::size_t first =
        function.graph.blocks[function.graph.block_of(move.instruction)].first;
    for (at = std::max(at, first); at < move.instruction; ++at) {
      const Operation& operation = *function.instructions[at].operation;
      for (const RegisterRange& range :
           operation.flow == Flow::call ? llvm::ArrayRef(results_of_calls) : operation.writes)
        std::fill_n(last_writer.begin() + range.first, range.count, at);
    }
    if (!move.is_store) {
      move.origin = origin_of_slot[move.first_slot].value_or(move.instruction);
      continue;
    }
    const std::optional<std::size_t> writer = last_writer[move.registers.first];
    move.origin = writer >= first ? *writer : move.instruction;
    std::fill_n(origin_of_slot.begin() + move.first_slot, move.registers.count, move.origin);
  }
}

}  // namespace

const SpillMove* SpillMoves::move_at(std::size_t instruction) const {
  const auto found = std::ranges::lower_bound(moves, instruction, {}, &SpillMove::instruction);
  return found != moves.end() && found->instruction == instruction ? &*found : nullptr;
}

std::span<const SpillMove> SpillMoves::moves_in(const Block& block) const {
  const auto from = [&](std::size_t at) {
    return std::ranges::lower_bound(moves, at, {}, &SpillMove::instruction);
  };
  return {from(block.first), from(block.end)};
}

bool SpillMoves::reaches_scratch(std::size_t instruction) const {
  const SpillMove* move = move_at(instruction);
  return move != nullptr ? move->kind == SpillKind::scratch
                         : std::ranges::binary_search(private_accesses, instruction);
}

bool may_spill(const Kernel& kernel) {
  const bool has_agprs = kernel.compiled_for->architecture->agprs != AgprFile::none;
  // A callee's spills are in no count, but it needs a stack for them.
  return may_have_scratch(kernel) || kernel.sgpr_spills != 0 || (has_agprs && kernel.agprs != 0);
}

SpillMoves find_spill_moves(KernelCode& code, FunctionIndex index) {
  if (index == the_kernel && !may_spill(code.kernel)) return {};
  const DecodedFunction& function = code.function(index);
  const MoveReader reader(code.kernel, function, index != the_kernel);
  SpillMoves found;
  std::vector<Candidate> candidates;
  for (const Block& block : function.graph.blocks) {
    for (std::size_t at = block.first; block.is_reachable && at < block.end; ++at) {
      const Instruction& instruction = function.instructions[at];
      if (instruction.operation->kind() == OpcodeClass::other) continue;
      if (reader.is_in_scratch(*instruction.operation)) found.private_accesses.push_back(at);
      if (const auto candidate = reader.read(instruction))
        candidates.emplace_back(*candidate).move.instruction = at;
    }
  }
  keep_those_that_come_back(candidates);
  number_slots(candidates, found);
  if (!found.moves.empty()) find_origins(function, found);
  std::erase_if(found.private_accesses, [&](std::size_t at) { return found.move_at(at); });
  return found;
}

}  // namespace gfxocc::machine
