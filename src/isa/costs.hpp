// What an instruction costs on its way through a SIMD, in cycles. The same table, with
// the evidence for each figure, is in docs/internals/cycle-model.md.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <string_view>

#include "gfxocc/target.hpp"
#include "isa/operation.hpp"

namespace gfxocc::machine {

/// How long one wave holds the VALU, in the target's own wave size.
struct ValuCycles {
  int plain = 0;  ///< Also conversions and packed arithmetic.
  int transcendental = 0;
  int integer_multiply = 0;  ///< Of 32 bits.
  int wide_shift = 0;        ///< Of 64 bits.
  int fp64 = 0;
};

/// The units that the SIMDs of a CU share.
struct SharedUnits {
  int simds = 0;
  int lds_port_bytes = 0;  ///< What two SIMDs move to or from LDS in a cycle; 0 for no limit.
  int vmem_bytes = 0;      ///< What the vector memory unit takes in a cycle.
  int lds_queue = 16;      ///< Instructions.
  int vmem_queue = 12;
  int bytes_in_flight = 44 * 1024;
};

/// Every load is taken to miss the caches.
struct Latencies {
  int vmem = 800;
  int lds = 56;
  int smem = 64;
};

struct CycleRules {
  std::string_view targets;  ///< A generic target stands for those of its chips that have no row.
  int turn = 0;              ///< A wave issues one instruction in a turn.
  ValuCycles valu;
  int matrix_issue = 0;       ///< How long an MFMA keeps the VALU out; 0 if to its end.
  bool fp32_blocks = false;   ///< One with FP32 inputs keeps it out to its end all the same.
  int result_latency = 0;     ///< Of the VALU; 0 where a turn covers it.
  bool pairs_wave64 = false;  ///< Both halves of a wave of 64 issue a simple instruction at once.
  int taken_branch = 0;
  int untaken_branch = 0;
  SharedUnits shared;
  Latencies latency{};
  std::string_view source;
};

/// Null for a target of which too little is published.
const CycleRules* cycle_rules(const Target& target);

/// What an instruction needs of its own SIMD. The cost of its addresses is not an opcode's.
struct IssueCost {
  int hold = 0;  ///< Until its wave can issue the next one. Of a branch, if it is not taken.
  int valu = 0;  ///< For how long it keeps other instructions out of each unit.
  int matrix = 0;
  int transcendental = 0;  ///< RDNA has a unit for these.
  int scalar = 0;
  int result_latency = 0;
  bool awaits_matrix = false;  ///< It cannot run in the shadow of a matrix instruction.
  bool joins_waves = false;    ///< A barrier, or the half of a split one that waits.
  bool is_guess = false;       ///< No figure is published, so it only takes its turn.
};

/// `target` is the one that the code was compiled for.
IssueCost issue_cost(const Operation& operation, const CycleRules& rules, const Target& target,
                     int wave_size);

/// The same, for operations that outlive it. A cost is found by the opcode's name, so it is kept.
class IssueCosts {
 public:
  IssueCosts(const CycleRules& rules, const Target& target, int wave_size)
      : rules(rules), target_(target), wave_size_(wave_size) {}

  IssueCost of(const Operation& operation) {
    const bool is_by_operands =
        operation.unit() == ExecutionUnit::nop || operation.unit() == ExecutionUnit::matrix;
    const void* key = is_by_operands ? &operation : static_cast<const void*>(operation.opcode);
    if (const auto found = known_.find(key); found != known_.end()) return found->second;
    return known_[key] = issue_cost(operation, rules, target_, wave_size_);
  }

  const CycleRules& rules;

 private:
  const Target& target_;
  int wave_size_;
  llvm::DenseMap<const void*, IssueCost> known_;
};

/// That of the cheapest kind of VALU instruction, such as `v_add_f32`.
IssueCost plain_valu_cost(const CycleRules& rules, int wave_size);

/// How long one wave holds the vector memory unit, for `width` bytes a lane. `scattered_over` is
/// the segments that it touches if its lanes lie apart, and otherwise 0.
int vmem_cycles(const CycleRules& rules, int width, int wave_size, int scattered_over);

}  // namespace gfxocc::machine
