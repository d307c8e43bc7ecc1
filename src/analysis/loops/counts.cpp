// Each block has a tally, and a trip's is the least and the greatest sum along a path from the
// header to a latch. The blocks of inner loops weigh nothing.
#include "analysis/loops/counts.hpp"

#include "analysis/memory/memory.hpp"
#include "analysis/spills/moves.hpp"
#include "analysis/waits/drains.hpp"
#include "isa/matrix_cycles.hpp"

namespace gfxocc::machine {
namespace {

constexpr int unit_count = static_cast<int>(ExecutionUnit::other) + 1;

/// A tally starts with the instructions of each unit.
enum Count : std::uint8_t {
  all_instructions = unit_count,
  scratch_spills,
  agpr_spills,
  lane_spills,
  global_load,  // Each is followed by its stores.
  global_store,
  lds_load,
  lds_store,
  scratch_load,
  scratch_store,
  flat_bytes,
  known_cycles,
  unknown_cycles,
  least_lds_cycles,
  most_lds_cycles,
  unknown_lds_cycles,
  full_drains,
  forced_drains,
  count_count
};

using Tally = std::array<std::int64_t, count_count>;

struct Span {
  Tally least{};
  Tally most{};
  bool is_reached = false;

  void join(const Span& other) {
    if (!is_reached) {
      *this = other;
      return;
    }
    for (int at = 0; at < count_count; ++at) {
      least[at] = std::min(least[at], other.least[at]);
      most[at] = std::max(most[at], other.most[at]);
    }
  }

  void add(const Tally& tally) {
    for (int at = 0; at < count_count; ++at) {
      least[at] += tally[at];
      most[at] += tally[at];
    }
  }
};

void add_bytes(const Operation& operation, bool is_scratch, int wave_size, Tally& tally) {
  const MemoryAccess& access = *operation.memory;
  if (access.space == AddressSpace::gds) return;
  const int width =
      access.width != 0 ? access.width : 4 * operation.operand(access.data).registers.count;
  const int bytes =
      width * access.addresses * (operation.unit() == ExecutionUnit::smem ? 1 : wave_size);
  const bool loads = access.kind == AccessKind::load || operation.result_count > 0;
  const bool stores = access.kind != AccessKind::load;
  Count first = access.space == AddressSpace::lds ? lds_load : global_load;
  if (is_scratch) first = scratch_load;
  for (const auto& [happens, side] : {std::pair(loads, 0), std::pair(stores, 1)}) {
    if (!happens) continue;
    tally[first + side] += bytes;
    if (access.data_in_lds) tally[lds_store - side] += bytes;
    if (access.space == AddressSpace::flat) tally[flat_bytes] += bytes;
  }
}

void add_lds_cycles(KernelCode& code, const Instruction& instruction, Tally& tally) {
  if (!may_reach_lds(*instruction.operation->memory, code.kernel)) return;
  const std::optional<LdsCycles> known = lds_cycles_of(code, instruction);
  if (!known) {
    ++tally[unknown_lds_cycles];
    return;
  }
  tally[least_lds_cycles] += known->least;
  tally[most_lds_cycles] += known->most;
}

/// By function, its own spill instructions, and for each of its calls the callee's.
std::vector<SpillCounts> spills_of_calls(KernelCode& code) {
  constexpr int most_spills = 100'000'000;  // Calls of calls multiply.
  const std::vector<ReachedFunction>& functions = code.calls().functions;
  std::vector<SpillCounts> all(functions.size());
  for (FunctionIndex index = functions.size(); index-- > 0;) {
    for (const SpillMove& move : code.ask<find_spill_moves>(index).moves)
      ++(all[index].*count_of(move.kind));
    for (const Call& call : functions[index].calls)
      for (const auto count : {&SpillCounts::scratch, &SpillCounts::agpr, &SpillCounts::lane})
        all[index].*count = std::min(all[index].*count + all[call.callee].*count, most_spills);
  }
  return all;
}

void add_spills(const SpillCounts& spills, Tally& tally) {
  tally[scratch_spills] += spills.scratch;
  tally[agpr_spills] += spills.agpr;
  tally[lane_spills] += spills.lane;
}

Tally tally_of(KernelCode& code, FunctionIndex index, const Block& block, Drains drains) {
  const DecodedFunction& function = code.function(index);
  const SpillMoves& found = code.ask<find_spill_moves>(index);
  Tally tally{};
  for (std::size_t at = block.first; at < block.end; ++at) {
    const Operation& operation = *function.instructions[at].operation;
    ++tally[static_cast<int>(operation.unit())];
    if (operation.memory) {
      add_bytes(operation,
                operation.memory->space == AddressSpace::scratch || found.reaches_scratch(at),
                code.kernel.mode.wave_size, tally);
      add_lds_cycles(code, function.instructions[at], tally);
    } else if (operation.unit() == ExecutionUnit::matrix) {
      const auto cycles = matrix_cycles(operation, *code.kernel.compiled_for);
      tally[cycles ? known_cycles : unknown_cycles] += cycles.value_or(1);
    }
  }
  SpillCounts own;
  for (const SpillMove& move : found.moves_in(block)) ++(own.*count_of(move.kind));
  add_spills(own, tally);
  const std::vector<Call>& calls = code.calls().functions[index].calls;
  for (auto call = std::ranges::lower_bound(calls, block.first, {}, &Call::instruction);
       call != calls.end() && call->instruction < block.end; ++call)
    add_spills(code.ask<spills_of_calls>()[call->callee], tally);
  tally[all_instructions] = static_cast<std::int64_t>(block.end - block.first);
  tally[full_drains] = drains.full;
  tally[forced_drains] = drains.forced;
  return tally;
}

/// `most` tells whether any path has an instruction whose cycles are unknown.
TripCounts counts_of(const Tally& tally, const Tally& most, Count lds_cycles) {
  const auto of = [&](auto count) {
    return static_cast<int>(std::min<std::int64_t>(tally[static_cast<int>(count)], INT32_MAX));
  };
  const auto unless_any = [&](Count unknown, Count known) {
    return most[unknown] == 0 ? std::optional(of(known)) : std::nullopt;
  };
  using Unit = ExecutionUnit;
  return {
      .instructions = of(all_instructions),
      .spills = {of(scratch_spills), of(agpr_spills), of(lane_spills)},
      .mix = {of(Unit::valu), of(Unit::matrix), of(Unit::salu), of(Unit::smem), of(Unit::vmem),
              of(Unit::lds), of(Unit::branch), of(Unit::wait), of(Unit::barrier), of(Unit::nop)},
      .bytes = {of(global_load), of(global_store), of(lds_load), of(lds_store), of(scratch_load),
                of(scratch_store), of(flat_bytes)},
      .matrix_cycles = unless_any(unknown_cycles, known_cycles),
      .full_drains = of(full_drains),
      .forced_drains = of(forced_drains),
      .lds_cycles = unless_any(unknown_lds_cycles, lds_cycles)};
}

}  // namespace

void count_trip(KernelCode& code, FunctionIndex index, const LoopBody& body, LoopFacts& facts) {
  const LoopDrains waits = find_drains(code.function(index), body, *code.kernel.compiled_for);
  std::vector<Span> spans(body.size());
  Span trip;
  spans.front().is_reached = true;
  for (BlockIndex place = 0; place < body.size(); ++place) {
    Span& span = spans[place];
    if (!span.is_reached) continue;
    if (body[place].is_own)
      span.add(tally_of(code, index, *body[place].block, waits.drains[place]));
    for (const BlockIndex next : body[place].next)
      if (next > place) spans[next].join(span);
    if (body[place].is_latch) trip.join(span);
  }
  facts.most = counts_of(trip.most, trip.most, most_lds_cycles);
  facts.least = counts_of(trip.least, trip.most, least_lds_cycles);
  facts.loads_in_flight = waits.in_flight;
}

}  // namespace gfxocc::machine
