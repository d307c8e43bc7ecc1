// LLVM's scheduling model is of no use here: it gives FP64 and transcendentals a throughput of 1,
// and `s_nop`, branches and memory instructions constants that ignore their operands.
#include "isa/costs.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "gfxocc/unit.hpp"
#include "isa/matrix_cycles.hpp"
#include "isa/names.hpp"

namespace gfxocc::machine {
namespace {

// From ROCm/rocprofiler-compute's pipeline descriptions and ROCm/gfx950-gluon-tutorials. Those of
// RDNA are inferred.
constexpr SharedUnits gcn_units{.simds = 4, .lds_port_bytes = 64, .vmem_bytes = 64};
constexpr SharedUnits cdna4_units{.simds = 4, .lds_port_bytes = 128, .vmem_bytes = 64};
constexpr SharedUnits rdna_units{.simds = 2, .vmem_bytes = 128};

// The branches are from thread traces of gfx942 and gfx11 in ROCm/rocm-systems.
// clang-format off
constexpr auto cycle_rows = std::to_array<CycleRules>({
    {.targets = "gfx9-generic", .turn = 4, .valu = {4, 16, 16, 8, 64},
     .taken_branch = 20, .untaken_branch = 8, .shared = gcn_units,
     .source = "CLRX's GcnTimings.md; LLVM's SISchedule.td; FP64 from the products' peaks"},
    {.targets = "gfx906 gfx908", .turn = 4, .valu = {4, 16, 16, 8, 8}, .matrix_issue = 8,
     .taken_branch = 20, .untaken_branch = 8, .shared = gcn_units,
     .source = "ROCm/rocprofiler-compute; LLVM's SISchedule.td; FP64 from the products' peaks"},
    {.targets = "gfx90a", .turn = 4, .valu = {4, 16, 4, 4, 4}, .matrix_issue = 8,
     .taken_branch = 20, .untaken_branch = 8, .shared = gcn_units,
     .source = "LLVM's SISchedule.td; the rest as on gfx942"},
    {.targets = "gfx940 gfx941 gfx9-4-generic", .turn = 4, .valu = {4, 16, 4, 4, 4},
     .matrix_issue = 4, .fp32_blocks = true,
     .taken_branch = 20, .untaken_branch = 8, .shared = gcn_units,
     .source = "tingqli/pyhip's measurements; LLVM's SISchedule.td; llvm/llvm-project#233721"},
    {.targets = "gfx950", .turn = 4, .valu = {4, 8, 4, 4, 4}, .matrix_issue = 8, .fp32_blocks = true,
     .taken_branch = 20, .untaken_branch = 8, .shared = cdna4_units,
     .source = "ROCm/gfx950-gluon-tutorials; LLVM's SISchedule.td; llvm/llvm-project#233721"},
    {.targets = "gfx10-3-generic", .turn = 1, .valu = {1, 4, 4, 2, 16}, .result_latency = 5,
     .taken_branch = 24, .untaken_branch = 1, .shared = rdna_units,
     .source = "Mesa's aco_statistics.cpp"},
    {.targets = "gfx11-generic gfx12-generic", .turn = 1, .valu = {1, 4, 4, 2, 16},
     .result_latency = 5, .pairs_wave64 = true,
     .taken_branch = 24, .untaken_branch = 1, .shared = rdna_units,
     .source = "Mesa's aco_statistics.cpp; ROCm/amd_matrix_instruction_calculator"},
});
// clang-format on

bool is_rdna(const CycleRules& rules) { return rules.turn == 1; }

/// RDNA issues a wave of 64 as two of 32.
int halves_of(const CycleRules& rules, int wave_size) {
  return is_rdna(rules) ? wave_size / 32 : 1;
}

bool is_transcendental(std::string_view name) {
  return starts(name, {"V_EXP_", "V_LOG_", "V_RCP_", "V_RSQ_", "V_SQRT_", "V_SIN_", "V_COS_"});
}

bool is_integer_multiply(std::string_view name) {
  return starts(name, {"V_MUL_LO_U32", "V_MUL_LO_I32", "V_MUL_HI_U32", "V_MUL_HI_I32", "V_MAD_U64",
                       "V_MAD_I64", "V_MAD_CO_"}) &&
         !has(name, {"_U24", "_I24"});
}

/// The operations that `v_dual_*` offers to a wave of 32.
bool can_be_paired(std::string_view name) {
  return starts(name, {"V_FMA_F32", "V_FMAC_F32", "V_FMAAK_F32", "V_FMAMK_F32", "V_MUL_F32",
                       "V_ADD_F32", "V_SUB_F32", "V_SUBREV_F32", "V_MOV_B32", "V_CNDMASK_B32",
                       "V_MAX_F32", "V_MIN_F32", "V_MAX_NUM_F32", "V_MIN_NUM_F32", "V_DOT2",
                       "V_ADD_NC_U32", "V_LSHLREV_B32", "V_AND_B32"});
}

IssueCost valu_cost(std::string_view name, const CycleRules& rules, int wave_size) {
  const int halves = halves_of(rules, wave_size);
  IssueCost cost{.hold = rules.turn, .valu = rules.valu.plain * halves};
  if (has(name, {"_F64"})) {
    const int least = is_transcendental(name) ? rules.valu.transcendental : 0;
    cost.valu = std::max(rules.valu.fp64, least) * halves;
  } else if (is_transcendental(name)) {
    (is_rdna(rules) ? cost.transcendental : cost.valu) = rules.valu.transcendental * halves;
  } else if (is_integer_multiply(name)) {
    cost.valu = rules.valu.integer_multiply * halves;
  } else if (starts(name, {"V_LSHLREV_B64", "V_LSHRREV_B64", "V_ASHRREV_I64"})) {
    cost.valu = rules.valu.wide_shift * halves;
  } else if (rules.pairs_wave64 && can_be_paired(name)) {
    cost.valu = rules.valu.plain;
  }
  if (is_rdna(rules))
    cost.result_latency =
        (rules.result_latency * (cost.transcendental > 0 ? 2 : 1)) + cost.valu - 1;
  return cost;
}

IssueCost matrix_cost(const Operation& operation, const CycleRules& rules, const Target& target) {
  const std::optional<int> cycles = matrix_cycles(operation, target);
  if (cycles == 0) return {};
  const std::string_view name = operation.opcode->name;
  const std::string_view from_shape = name.substr(std::min(name.find('X'), name.size()));
  const bool takes_fp32 = has(from_shape, {"F32"}) && !has(from_shape, {"XF32"});
  const bool casts_shadow =
      rules.matrix_issue != 0 && !has(name, {"F64"}) && !(takes_fp32 && rules.fp32_blocks);
  const int busy = cycles.value_or(rules.turn);
  return {.hold = rules.turn,
          .valu = casts_shadow ? std::min(rules.matrix_issue, busy) : busy,
          .matrix = busy,
          .result_latency = is_rdna(rules) ? busy : 0,
          .awaits_matrix = true,
          .is_guess = !cycles};
}

int turns_of_nop(const Operation& operation) {
  const std::string_view name = operation.opcode->name;
  if (name.starts_with("S_NOP")) return (operation.source(0).number & 15) + 1;
  // The others only name a dependency, whose stall is counted where the result is read.
  return name.starts_with("V_NOP") ? 1 : 0;
}

}  // namespace

const CycleRules* cycle_rules(const Target& target) {
  for (const std::string_view name : {target.name, target.generic_name})
    for (const CycleRules& row : cycle_rows)
      if (llvm::is_contained(llvm::split(row.targets, ' '), llvm::StringRef(name))) return &row;
  return nullptr;
}

IssueCost issue_cost(const Operation& operation, const CycleRules& rules, const Target& target,
                     int wave_size) {
  const std::string_view name = operation.opcode->name;
  switch (operation.unit()) {
    case ExecutionUnit::valu: {
      IssueCost cost = valu_cost(name, rules, wave_size);
      cost.awaits_matrix = operation.opcode->rule == OperandRule::packed_pairs;
      return cost;
    }
    case ExecutionUnit::matrix:
      return matrix_cost(operation, rules, target);
    case ExecutionUnit::salu:
    case ExecutionUnit::smem:
      return {.hold = rules.turn, .scalar = rules.turn};
    case ExecutionUnit::branch:
      return {.hold = rules.untaken_branch};
    case ExecutionUnit::nop:
      return {.hold = rules.turn * turns_of_nop(operation)};
    case ExecutionUnit::barrier:
      return {.hold = rules.turn,
              .joins_waves = starts(name, {"S_BARRIER_vi", "S_BARRIER_gfx", "S_BARRIER_WAIT"})};
    // Without an access it writes back or invalidates a cache.
    case ExecutionUnit::vmem:
      return {.hold = rules.turn, .is_guess = !operation.memory};
    default:
      return {.hold = rules.turn,
              .is_guess = operation.kind() == OpcodeClass::sleep ||
                          operation.kind() == OpcodeClass::undecoded};
  }
}

IssueCost plain_valu_cost(const CycleRules& rules, int wave_size) {
  return valu_cost("V_ADD_F32", rules, wave_size);
}

int vmem_cycles(const CycleRules& rules, int width, int wave_size, int scattered_over) {
  // On gfx9 only a coalesced dword goes 16 lanes at a time, and all else goes four at a time.
  constexpr int four_lanes_at_a_time = 16;
  const int for_bytes = ceil_div(std::max(width, 4) * wave_size, rules.shared.vmem_bytes);
  const bool is_slow = !is_rdna(rules) && (width > 4 || scattered_over > 0);
  return std::max({for_bytes, is_slow ? four_lanes_at_a_time : 0, scattered_over});
}

}  // namespace gfxocc::machine
