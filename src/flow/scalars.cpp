#include "flow/scalars.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "flow/dataflow.hpp"

namespace gfxocc::machine {
namespace {

using enum Scalar::Kind;

// By LLVM's calling convention, a callee keeps the SGPRs from this one on.
constexpr int first_callee_saved = first_sgpr + 30;

constexpr int place_of_lane(int vgpr, int lane) { return register_count + (vgpr * 64) + lane; }

bool is(const std::optional<Scalar>& value, Scalar::Kind kind) {
  return value && value->kind == kind;
}

}  // namespace

Scalars Scalars::at_start_of_trip(const CodeObject& object) {
  Scalars scalars(object);
  scalars.is_trip_ = true;
  scalars.is_unchanged_.set();
  return scalars;
}

std::optional<Scalar> Scalars::in(int sgpr) const {
  if (sgpr < register_count && is_unchanged_[sgpr - first_sgpr]) return Scalar{0, relative, sgpr};
  const auto* found = std::ranges::lower_bound(known_, sgpr, {}, &std::pair<int, Scalar>::first);
  return found != known_.end() && found->first == sgpr ? Known(found->second) : std::nullopt;
}

std::optional<Scalar> Scalars::of(const Operand& operand, int word) const {
  if (operand.is_number()) return Scalar{word == 0 ? operand.number : operand.upper};
  if (!operand.registers.is_scalar() || word >= operand.registers.count) return std::nullopt;
  return in(operand.registers.first + word);
}

void Scalars::set(int place, Scalar value) {
  known_.insert(std::ranges::lower_bound(known_, place, {}, &std::pair<int, Scalar>::first),
                {place, value});
}

void Scalars::erase(int first, int end, bool keeps_addresses) {
  for (int sgpr = first; is_trip_ && sgpr < std::min(end, register_count); ++sgpr)
    is_unchanged_.reset(sgpr - first_sgpr);
  if (known_.empty() || known_.back().first < first) return;
  llvm::erase_if(known_, [&](const std::pair<int, Scalar>& each) {
    return each.first >= first && each.first < end &&
           (!keeps_addresses || each.second.kind != address);
  });
}

Scalars::Known Scalars::sum_of(const Instruction& instruction) const {
  const Operation& operation = *instruction.operation;
  const bool is_short = operation.meaning().action == Action::with_immediate;
  Known left = of(is_short ? operation.operand(0) : operation.source(0));
  Known right = of(is_short ? operation.operands.back().extended() : operation.source(1));
  const bool subtracts = operation.meaning().subtracts();
  if (!subtracts && !is(right, constant)) std::swap(left, right);
  if (!is(right, constant) || !(is(left, constant) || is(left, address) || is(left, relative)))
    return std::nullopt;

  Scalar sum = *left;
  sum.number = static_cast<std::int64_t>(static_cast<std::uint64_t>(sum.number) +
                                         (subtracts ? -right->number : right->number));
  if (sum.kind == constant) sum.number = static_cast<std::int32_t>(sum.number);
  if (sum.kind == relative && !llvm::isInt<32>(sum.number)) return std::nullopt;
  return sum;
}

/// Of `s_addc_u32` after `s_add_u32`, or of a 64-bit add, where a pair gains a small number.
Scalars::Known Scalars::upper_sum_of(const Operation& operation, Known lower) const {
  const int word = operation.result().count == 2 ? 1 : 0;
  if (!is(lower, relative) || of(operation.source(0), word) != Scalar{0, relative, lower->base + 1})
    return std::nullopt;
  if (of(operation.source(1), word) != Scalar{lower->number < 0 ? -1 : 0}) return std::nullopt;
  return Scalar{lower->number, relative_high, lower->base + 1};
}

/// Only the GOT's contents are known: any other pointer in memory may have changed.
Scalars::Known Scalars::load(Known base, std::int32_t offset) const {
  if (is(base, table_entry)) return Scalar{base->number, address};
  const Relocation* slot =
      is(base, address) ? object_->relocation_at(Address(base->number) + offset) : nullptr;
  if (slot == nullptr || !slot->symbol || !slot->is_table_entry) return std::nullopt;
  return Scalar{static_cast<std::int64_t>(*slot->symbol), address};
}

/// The compiler turns SCC into a mask, and that into VCC, to branch on it later.
Scalars::Known Scalars::mask_of(const Operation& operation) const {
  const Meaning& meaning = operation.meaning();
  const Operand left = operation.source(0);
  const Operand right = operation.source(1);
  if (meaning.action == Action::select && of(left) == Scalar{-1} && of(right) == Scalar{0})
    return scc_ != 0 ? Known({scc_, mask}) : std::nullopt;
  const Known other = left.is_exec() ? of(right) : (right.is_exec() ? of(left) : std::nullopt);
  if (!is(other, mask)) return std::nullopt;
  if (meaning.is_logic(a_and_not_b) && left.is_exec()) return Scalar{-other->number, mask};
  return meaning.is_logic(a_and_b) ? other : std::nullopt;
}

std::array<Scalars::Known, 2> Scalars::results_of(const Instruction& instruction) const {
  const Operation& operation = *instruction.operation;
  const Meaning& meaning = operation.meaning();
  const Operand source = operation.source(0);
  if (operation.kind() == OpcodeClass::scalar_load)
    return {load(of(source), operation.source(1).number)};
  if (operation.kind() == OpcodeClass::read_lane && operation.source(1).is_number())
    return {in(place_of_lane(source.registers.first, operation.source(1).number & 63))};
  if (operation.unit() != ExecutionUnit::salu) return {};

  // In a relocatable object, the linker has yet to fill in some literals.
  const Address literal = instruction.address + 4;
  if (const Relocation* link = operation.size > 4 ? object_->relocation_at(literal) : nullptr) {
    const Known sum = meaning.adds() ? sum_of(instruction) : std::nullopt;
    if (!is(sum, address) || !link->symbol) return {};
    return {Scalar{static_cast<std::int64_t>(sum->number + *link->symbol - literal),
                   link->is_table_entry ? table_entry : address}};
  }
  if (operation.kind() == OpcodeClass::get_pc)
    return {Scalar{static_cast<std::int64_t>(instruction.address + operation.size), address}};
  if (operation.kind() == OpcodeClass::scalar_absolute && is(of(source), constant))
    return {Scalar{static_cast<std::int32_t>(std::abs(of(source)->number))}};
  if (meaning.action == Action::move) return {of(source.extended()), of(source, 1)};
  if (meaning.adds() || meaning.subtracts()) {
    const Known sum = sum_of(instruction);
    return {sum, meaning.action == Action::wide_add ? upper_sum_of(operation, sum) : std::nullopt};
  }
  return {meaning.action == Action::add ? upper_sum_of(operation, carry_of_) : mask_of(operation)};
}

int Scalars::compare(const Operation& operation) {
  const Meaning& meaning = operation.meaning();
  const auto side = [&](int at, int word) {
    const Known value = of(operation.operand(at).extended(meaning.is_signed), word);
    return is(value, constant) || is(value, relative) || (word == 1 && is(value, relative_high))
               ? value
               : std::nullopt;
  };
  if (!meaning.relation || !side(0, 0) || !side(1, 0)) return 0;
  ScalarComparison comparison{*meaning.relation, meaning.is_signed, {*side(0, 0), *side(1, 0)}};
  if (meaning.bits == 64) {
    if (!side(0, 1) || !side(1, 1)) return 0;
    comparison.upper_words = {*side(0, 1), *side(1, 1)};
  }
  comparisons_.push_back(comparison);
  return static_cast<int>(comparisons_.size());
}

std::optional<Scalar> Scalars::execute(const Instruction& instruction) {
  const Operation& operation = *instruction.operation;
  const RegisterRange result = operation.result();
  const Action action = operation.meaning().action;
  if (!result.is_scalar()) {
    const Known spilled =
        operation.kind() == OpcodeClass::write_lane && operation.source(1).is_number()
            ? of(operation.source(0))
            : std::nullopt;
    forget_results(operation);
    if (spilled) set(place_of_lane(result.first, operation.source(1).number & 63), *spilled);
    if (is_trip_ && action == Action::compare && operation.unit() == ExecutionUnit::salu)
      scc_ = compare(operation);
    return std::nullopt;
  }
  const std::array<Known, 2> results = results_of(instruction);
  const Known added_to = is_trip_ && action == Action::add ? of(operation.source(0)) : std::nullopt;
  forget_results(operation);
  if (added_to && added_to->number == 0 && operation.meaning().adds()) carry_of_ = results[0];
  for (int word = 0; word < std::min<int>(result.count, 2); ++word)
    if (results.at(word)) set(result.first + word, *results.at(word));
  return results[0];
}

void Scalars::forget_results(const Operation& operation) {
  // An address outlives a call, and the VGPR in whose lane it is kept may itself be spilled.
  constexpr bool keeps_addresses = true;
  const bool is_opaque = operation.kind() == OpcodeClass::undecoded;
  if (is_opaque || (operation.opcode->is_indexed() && operation.unit() == ExecutionUnit::salu))
    erase(first_sgpr, register_count, keeps_addresses);
  if (operation.flow == Flow::call) {
    erase(first_sgpr, first_callee_saved, keeps_addresses);
    erase(vcc_lo, register_count);
  }
  for (const RegisterRange& range : operation.writes) {
    if (range.is_scalar()) {
      erase(range.first, range.end());
    } else if (operation.kind() == OpcodeClass::write_lane && operation.source(1).is_number()) {
      const int place = place_of_lane(range.first, operation.source(1).number & 63);
      erase(place, place + 1);
    } else {
      erase(place_of_lane(range.first, 0), place_of_lane(range.end(), 0), keeps_addresses);
    }
  }
  if (!operation.opcode->writes_scc && operation.flow != Flow::call && !is_opaque) return;
  scc_ = 0;
  carry_of_.reset();
}

void Scalars::forget(const RegisterSet& registers) {
  for (int sgpr = first_sgpr; sgpr < register_count; ++sgpr)
    if (registers.has(sgpr)) erase(sgpr, sgpr + 1);
  erase(register_count, INT32_MAX);
}

bool Scalars::keep_common(const Scalars& other) {
  const std::size_t before = known_.size();
  llvm::erase_if(known_, [&](const auto& each) { return other.in(each.first) != each.second; });
  return known_.size() != before;
}

std::optional<ScalarComparison> Scalars::condition_of(const Operation& branch) const {
  const auto [flag, is_set] = branch.opcode->condition;
  std::int64_t tested = flag == Condition::scc ? scc_ : 0;
  if (const Known vcc = in(vcc_lo); flag == Condition::vcc && is(vcc, mask)) tested = vcc->number;
  if (tested == 0) return std::nullopt;
  ScalarComparison comparison = comparisons_[std::abs(tested) - 1];
  if ((tested > 0) != is_set) comparison.relation = opposite(comparison.relation);
  return comparison;
}

std::vector<std::optional<Scalars>> propagate_scalars(const DecodedFunction& function) {
  const FlowGraph& graph = function.graph;
  std::vector<std::optional<Scalars>> at_start(graph.blocks.size());
  std::vector<std::optional<Scalars>> at_end(graph.blocks.size());
  for (const BlockIndex entry : graph.entries) at_start[entry].emplace(*function.object);
  solve(graph, Direction::forward, graph.entries, [&](BlockIndex index, Revisit revisit) {
    Scalars& scalars = *(at_end[index] = at_start[index]);
    for (const Instruction& each : function.instructions_of(graph.blocks[index]))
      scalars.execute(each);
    for (const Edge& edge : graph.blocks[index].successors) {
      std::optional<Scalars>& next = at_start[edge.to];
      if (!edge.is_real() || (next && !next->keep_common(scalars))) continue;
      if (!next) next = scalars;
      revisit(edge.to);
    }
  });
  return at_end;
}

}  // namespace gfxocc::machine
