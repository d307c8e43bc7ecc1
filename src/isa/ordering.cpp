// The cache bits and the fences of each target are those of the memory model in LLVM's AMDGPUUsage.
#include "isa/ordering.hpp"

#include "isa/names.hpp"

namespace gfxocc::machine {
namespace {

// An instruction's cache policy, as LLVM's disassembler gives it.
constexpr int glc_or_sc0 = 1;
constexpr int slc = 2;
constexpr int sc1 = 16;
constexpr int scope_bits = 24;  // From gfx12 on. All of them together mean the system.

/// gfx942 and gfx950, where each chiplet has an L2 cache of its own.
bool has_scope_in_sc_bits(const Target& target) {
  return target.generation == 9 && target.has(traits::always_flat_scratch);
}

/// The field at this place among the fields, or 0.
int field_at(const Operation& operation, std::size_t place) {
  return place < operation.fields().size() ? operation.fields()[place].number : 0;
}

}  // namespace

bool is_compare_and_swap(const Operation& operation) {
  return operation.memory && operation.memory->kind == AccessKind::atomic &&
         has(operation.opcode->name, {"_CMPSWAP", "DS_CMPST"});
}

bool has_float_atomic(const Target& target, FloatStep step, bool is_double, bool is_in_lds) {
  const Architecture& chip = *target.architecture;
  const bool has_doubles = chip.agprs == AgprFile::unified || &chip == &architectures::gfx125;
  if (step == FloatStep::add) {
    if (is_double) return has_doubles;
    return is_in_lds ? target.generation >= 8
                     : chip.agprs == AgprFile::unified || target.generation >= 11;
  }
  if (step != FloatStep::min_or_max) return false;
  return is_in_lds ||
         (is_double ? has_doubles || target.generation == 10 : target.generation >= 10);
}

bool float_atomic_flushes_denormals(const Target& target) {
  return target.generation == 9 && !has_scope_in_sc_bits(target);
}

L2Fence l2_fence_of(const Operation& operation, const Target& target) {
  if (operation.unit() != ExecutionUnit::vmem || operation.memory) return {};
  using enum CacheAction;
  const CacheAction action = by_prefix(operation.opcode->name,
                                       {{"BUFFER_WBL2", writes_back},
                                        {"BUFFER_INV", invalidates},
                                        {"GLOBAL_WB", writes_back},
                                        {"GLOBAL_INV", invalidates}},
                                       none);
  const int policy = field_at(operation, 0);
  if (target.generation >= 12)
    return (policy & scope_bits) == scope_bits ? L2Fence{action, true} : L2Fence();
  if (!has_scope_in_sc_bits(target)) return {action, true};
  return (policy & sc1) != 0 ? L2Fence{action, (policy & glc_or_sc0) != 0} : L2Fence();
}

bool is_ordered_load(const Operation& operation, const Target& target) {
  const int policy = field_at(operation, 1);  // After the offset.
  if (target.generation >= 12) return (policy & scope_bits) != 0;
  // With `slc`, `glc` only says that the data will not be needed again.
  return (policy & sc1) != 0 || (policy & (glc_or_sc0 | slc)) == glc_or_sc0;
}

bool interrupts_host(const Operation& operation) {
  constexpr int interrupt = 1;
  return operation.unit() == ExecutionUnit::other &&
         operation.opcode->name.starts_with("S_SENDMSG_") && operation.result_count == 0 &&
         operation.source(0).number == interrupt;
}

}  // namespace gfxocc::machine
