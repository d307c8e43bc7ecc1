// The fields of a wait are in the ISA guides, under SOPP. Which counter an access goes to is as in
// LLVM's SIInsertWaitcnts.
#include "isa/counters.hpp"

#include "isa/names.hpp"

namespace gfxocc::machine {
namespace {

using enum CounterEvent::Counter;
constexpr std::uint8_t no_wait = CounterEvent::no_wait;

void read_combined_wait(unsigned bits, int generation, CounterEvent& wait) {
  const auto field = [&](int first, int width) { return bits >> first & ((1U << width) - 1); };
  const auto limit = [](unsigned count, int width) {
    return static_cast<std::uint8_t>(count == (1U << width) - 1 ? no_wait : count);
  };
  if (generation >= 11) {
    wait.limits[vector] = limit(field(10, 6), 6);
    wait.limits[lds] = limit(field(4, 6), 6);
  } else {
    wait.limits[vector] =
        generation >= 9 ? limit(field(0, 4) | field(14, 2) << 4, 6) : limit(field(0, 4), 4);
    wait.limits[lds] = generation >= 10 ? limit(field(8, 6), 6) : limit(field(8, 4), 4);
  }
  wait.limits[scalar] = wait.limits[lds];
}

CounterEvent wait_of(const Operation& operation, int generation) {
  CounterEvent wait;
  const std::string_view name = operation.opcode->name;
  const auto bits = static_cast<unsigned>(operation.operand(operation.operands.size() - 1).number);
  const auto count = [&](int first) { return static_cast<std::uint8_t>(bits >> first & 63); };
  if (starts(name, {"S_WAITCNT_vi", "S_WAITCNT_gfx"})) {
    read_combined_wait(bits, generation, wait);
  } else if (name.starts_with("S_WAIT_IDLE")) {
    wait.limits.fill(0);
  } else if (has(name, {"CNT_DSCNT"})) {
    wait.limits[name.starts_with("S_WAIT_LOAD") ? vector : store] = count(8);
    wait.limits[lds] = count(0);
  } else {
    if (has(name, {"_LOADCNT", "_VMCNT"})) wait.limits[vector] = count(0);
    if (has(name, {"_STORECNT", "_VSCNT"})) wait.limits[store] = count(0);
    if (has(name, {"_DSCNT", "_LGKMCNT"})) wait.limits[lds] = count(0);
    if (has(name, {"_KMCNT", "_LGKMCNT"})) wait.limits[scalar] = count(0);
    if (has(name, {"_SAMPLECNT", "_BVHCNT"})) wait.limits[sample] = count(0);
  }
  return wait;
}

}  // namespace

std::optional<CounterEvent> counter_event_of(const Operation& operation, int generation) {
  using enum CounterEvent::Kind;
  const ExecutionUnit unit = operation.unit();
  if (unit == ExecutionUnit::wait) return wait_of(operation, generation);
  if (operation.flow == Flow::call) return CounterEvent{call};
  const bool returns = operation.result_count > 0;
  if (unit == ExecutionUnit::lds) return CounterEvent{returns ? load : other_access, lds};
  if (!operation.memory) return std::nullopt;
  const bool is_load = returns || operation.memory->kind == AccessKind::load;
  CounterEvent access{is_load ? load : other_access, is_load || generation < 10 ? vector : store,
                      operation.memory->space == AddressSpace::flat};
  if (unit == ExecutionUnit::smem) {
    access.counter = scalar;
  } else if (generation >= 12) {
    if (has(operation.opcode->name, {"ASYNC", "TENSOR"})) return std::nullopt;
    if (has(operation.opcode->name, {"_SAMPLE", "_GATHER", "_BVH", "_MSAA"}))
      access.counter = sample;
  }
  return access;
}

}  // namespace gfxocc::machine
