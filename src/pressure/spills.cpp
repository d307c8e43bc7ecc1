// Machine code does not mark its spills, and a private array uses the very same instructions. A
// spill is taken to be a move to or from a fixed slot that is both stored and loaded, of a kind
// that the kernel's counts allow. AGPRs are the exception to the counts: the compiler parks values
// there without counting them, so any AGPR that no matrix instruction names is such a slot.
#include "pressure/spills.hpp"

#include <set>
#include <tuple>

namespace gfxocc::pressure {
namespace {

bool may_have_scratch(const Kernel& kernel) {
  return kernel.scratch_bytes != 0 || kernel.dynamic_stack == true;
}

bool may_spill_to_scratch(const Kernel& kernel) {
  return kernel.vgpr_spills != 0 && may_have_scratch(kernel);
}

struct Move {
  SpillKind kind;
  bool is_store;
  std::int64_t first_slot;  ///< A dword of scratch, an AGPR, or a lane of a VGPR.
  int slots = 1;
};

/// Before gfx940 and gfx11, scratch is reached with buffer instructions.
bool scratch_is_a_buffer(const Target& target) {
  return target.generation < 11 && !target.has(traits::always_flat_scratch);
}

class MoveReader {
 public:
  MoveReader(const Routine& routine, const Kernel& kernel) : kernel_(kernel) {
    for (const Instruction& instruction : routine.instructions) {
      const Operation& operation = *instruction.operation;
      if (operation.role != Role::matrix) continue;
      for (const Span& span : operation.reads) matrix_registers_.add(span);
      for (const Span& span : operation.writes) matrix_registers_.add(span);
    }
  }

  [[nodiscard]] bool is_in_scratch(const Operation& operation) const {
    if (operation.role == Role::scratch_store || operation.role == Role::scratch_load) return true;
    return is_memory_access(operation.role) && may_have_scratch(kernel_) &&
           scratch_is_a_buffer(*kernel_.compiled_for);
  }

  [[nodiscard]] std::optional<Move> read(const Instruction& instruction) const {
    const Operation& operation = *instruction.operation;
    const Span source = operation.sources[0].registers;
    switch (operation.role) {
      case Role::write_lane:
        return source.is_scalar() ? lane_move(true, operation.result(), operation.sources[1])
                                  : std::nullopt;
      case Role::read_lane:
        return lane_move(false, source, operation.sources[1]);
      case Role::write_agpr:
        return agpr_move(true, operation.result());
      case Role::read_agpr:
        return agpr_move(false, source);
      default:
        return is_in_scratch(operation) ? scratch_move(instruction) : std::nullopt;
    }
  }

 private:
  [[nodiscard]] std::optional<Move> lane_move(bool is_store, Span vgpr, const Operand& lane) const {
    if (kernel_.sgpr_spills == 0 || !lane.is_number) return std::nullopt;
    return Move{SpillKind::lane, is_store, std::int64_t{vgpr.first} * 64 + (lane.number & 63)};
  }

  [[nodiscard]] std::optional<Move> agpr_move(bool is_store, Span agpr) const {
    if (!agpr.is_agpr() || matrix_registers_.has(agpr.first)) return std::nullopt;
    return Move{SpillKind::agpr, is_store, agpr.first};
  }

  [[nodiscard]] std::optional<Move> scratch_move(const Instruction& instruction) const {
    const Operation& operation = *instruction.operation;
    if (!may_spill_to_scratch(kernel_) || operation.has_vector_address) return std::nullopt;
    const bool is_buffer =
        operation.role == Role::buffer_store || operation.role == Role::buffer_load;
    if (!is_buffer && !instruction.target) return std::nullopt;
    // A buffer's scalar offset counts the bytes of all lanes; an unknown one is the wave's start.
    const auto base = static_cast<std::int32_t>(instruction.target.value_or(0));
    const std::int64_t offset = (is_buffer ? base / kernel_.mode.wave_size : base) +
                                std::int64_t{operation.sources[2].number};
    return Move{SpillKind::scratch, operation.writes.empty(), offset / 4,
                operation.sources[0].registers.count};
  }

  const Kernel& kernel_;
  RegisterSet matrix_registers_;
};

}  // namespace

bool may_spill(const Kernel& kernel) {
  const bool has_agprs = kernel.compiled_for->architecture->agprs != AgprFile::none;
  return may_spill_to_scratch(kernel) || kernel.sgpr_spills != 0 ||
         (has_agprs && kernel.agprs != 0);
}

Spills find_spills(const Routine& routine, const Kernel& kernel) {
  const MoveReader reader(routine, kernel);
  Spills spills;
  std::vector<std::pair<std::size_t, Move>> moves;
  std::set<std::tuple<SpillKind, bool, std::int64_t>> touched;
  for (std::size_t at = 0; at < routine.instructions.size(); ++at) {
    if (reader.is_in_scratch(*routine.instructions[at].operation)) ++spills.private_accesses;
    const std::optional<Move> move = reader.read(routine.instructions[at]);
    if (!move) continue;
    moves.emplace_back(at, *move);
    for (int slot = 0; slot < move->slots; ++slot)
      touched.emplace(move->kind, move->is_store, move->first_slot + slot);
  }

  for (const auto& [at, move] : moves) {
    // An AGPR can also be filled by a load, or emptied by a store.
    bool is_spill = move.kind == SpillKind::agpr;
    for (int slot = 0; slot < move.slots; ++slot)
      is_spill = is_spill || touched.contains({move.kind, !move.is_store, move.first_slot + slot});
    if (!is_spill) continue;
    spills.instructions.push_back({at, move.kind, move.is_store});
    if (move.kind == SpillKind::scratch) --spills.private_accesses;
  }
  return spills;
}

}  // namespace gfxocc::pressure
