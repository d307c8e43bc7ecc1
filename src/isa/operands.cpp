// LLVM's operand lists name whole registers, and call a result "also read" whenever any of its
// bits may survive. Taken literally, a 16-bit load would keep both halves of its register alive.
// The bit positions are those of the ISA guides' "Microcode Formats" chapters.
#include "isa/operands.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace gfxocc::machine {
namespace {

using enum Operand::Modifier;

void narrow(RegisterRange& range, Halves halves) {
  if (range.is_vector() && range.count == 1 && range.halves == both_halves) range.halves = halves;
}

Halves half_by(const Operand& source, Operand::Modifier selector) {
  return (source.modifiers & selector) != 0 ? high_half : low_half;
}

void select_from_pair(Operand& source, bool is_move) {
  const bool second = (source.modifiers & op_sel) != 0;
  if (source.registers.count == 2 && (is_move || second == ((source.modifiers & op_sel_hi) != 0)))
    source.registers = range_of(source.registers.first + (second ? 1 : 0));
}

/// Narrows a register that stands beside a number with which `drops_high_half`.
template <class Test>
void select_by_number(std::span<Operand> sources, Test drops_high_half) {
  if (sources.size() < 2) return;
  for (const int at : {0, 1})
    if (sources[at].is_number() && drops_high_half(static_cast<std::uint32_t>(sources[at].number)))
      narrow(sources[1 - at].registers, low_half);
}

constexpr std::array sdwa_halves{low_half, low_half,  high_half,  high_half,
                                 low_half, high_half, both_halves};

RegisterRange split_off_upper_addend(std::span<Operand> sources) {
  if (sources.size() < 3 || sources[2].registers.count != 2) return {};
  RegisterRange& addend = sources[2].registers;
  addend.count = 1;
  return range_of(addend.first + 1);
}

void narrow_sources(Operands& operands, Operation& operation) {
  const Opcode& opcode = *operation.opcode;
  const std::span<Operand> sources = operands.sources();
  // In `v_fma_mix*`, `op_sel_hi` marks a source as 16 bits wide.
  for (Operand& each : sources)
    if (opcode.has_mixed_sources && (each.modifiers & op_sel_hi) != 0)
      narrow(each.registers, half_by(each, op_sel));

  switch (opcode.rule) {
    case OperandRule::none:
    case OperandRule::dpp:
      break;
    case OperandRule::stores_low_half:
    case OperandRule::stores_high_half:
      if (operation.memory && operation.memory->data < operands.list.size())
        narrow(operands.list[operation.memory->data].registers,
               opcode.rule == OperandRule::stores_low_half ? low_half : high_half);
      break;
    case OperandRule::half_sources:
      for (Operand& each : sources) narrow(each.registers, half_by(each, op_sel));
      break;
    case OperandRule::packed_pairs:
    case OperandRule::packed_move:
      for (Operand& each : sources) select_from_pair(each, opcode.rule == OperandRule::packed_move);
      break;
    case OperandRule::masks_source:
      select_by_number(sources, [](std::uint32_t mask) { return mask <= 0xffff; });
      break;
    case OperandRule::shifts_source:
      select_by_number(sources, [](std::uint32_t bits) { return bits >= 16 && bits < 32; });
      break;
    case OperandRule::sdwa:
      for (std::size_t at = 0; at < std::min<std::size_t>(sources.size(), 2); ++at)
        narrow(sources[at].registers,
               sdwa_halves.at(SdwaSelectors(operands.last_word).sources.at(at)));
      break;
    case OperandRule::wide_addend:
      operation.upper_addend = split_off_upper_addend(sources);
      break;
  }
}

/// Returns whether the result keeps bits that halves cannot describe.
bool narrow_result(const Opcode& opcode, Operands& operands) {
  RegisterRange& result = operands.list.front().registers;
  const std::span<const Operand> sources = operands.sources();
  const Halves selected = sources.empty() ? low_half : half_by(sources[0], op_sel_hi);
  switch (opcode.result) {
    case ResultPart::whole:
      break;
    case ResultPart::low_half:
    case ResultPart::high_half:
      narrow(result, opcode.result == ResultPart::low_half ? low_half : high_half);
      break;
    case ResultPart::selected_half:
      narrow(result, selected);
      break;
    case ResultPart::high_half_or_whole:
      if (selected == high_half) narrow(result, high_half);
      break;
    case ResultPart::some:
      return true;
  }
  if (opcode.rule != OperandRule::sdwa || !result.is_vector()) return false;
  constexpr unsigned first_word_selector = 4;
  constexpr unsigned preserve = 2;
  const SdwaSelectors selectors(operands.last_word);
  if (selectors.rest_of_result != preserve) return false;
  narrow(result, sdwa_halves.at(selectors.result));
  return selectors.result < first_word_selector;
}

/// Whether an active lane may keep its old result, for want of a lane to read from.
bool may_skip_lanes(const Opcode& opcode, Operands& operands) {
  const std::uint32_t control = operands.last_word;
  switch (opcode.lanes) {
    case LaneSource::own:
      break;
    case LaneSource::dpp:  // Unless all rows and banks are enabled, and `bound_ctrl` is set.
      return control >> 24 != 0xff || (control >> 19 & 1) == 0;
    case LaneSource::permuted:  // `op_sel` stands for `fi` and `bound_ctrl`.
      return std::ranges::none_of(operands.sources(),
                                  [](auto& each) { return (each.modifiers & op_sel) != 0; });
  }
  return false;
}

/// A tie in the descriptor may mean a true read, or only that some of the old value survives. Taken
/// as a read, the latter would make a VGPR that holds spilled SGPRs live from the entry.
void settle_results(Operands& operands, Operation& operation) {
  const Opcode& opcode = *operation.opcode;
  if (operands.result_count == 0) return;
  operation.keeps_old_value |=
      narrow_result(opcode, operands) ||
      (operands.list.front().registers.is_vector() && may_skip_lanes(opcode, operands));
  if (opcode.accumulates)
    operands.tied = {0};
  else if (opcode.tie_only_preserves)
    operands.tied.clear();
}

std::optional<std::int32_t> distance_of(const Opcode& opcode, const Operand& first) {
  if (opcode.flow == Flow::next || opcode.flow == Flow::end || !first.is_number())
    return std::nullopt;
  const std::int32_t steps = first.number;
  return opcode.distance_unit > 1 ? static_cast<std::int16_t>(steps) * opcode.distance_unit : steps;
}

ExecChange exec_change_of(const Opcode& opcode, Operands& operands, const Operand& first) {
  if (std::ranges::none_of(operands.results(), &Operand::is_exec) &&
      std::ranges::none_of(operands.implicit_results, &Operand::is_exec))
    return ExecChange::none;
  const bool enables_all = first.is_number() && first.number == -1;
  const bool is_scalar = opcode.exec == ExecChange::copies || opcode.saves_exec;
  return enables_all && is_scalar ? ExecChange::widens : opcode.exec;
}

}  // namespace

void put_in_assembler_order(const Opcode& opcode, Operands& operands) {
  llvm::SmallVector<Operand, 16> list(operands.results().begin(), operands.results().end());
  llvm::SmallVector<Operand, 12> fields;
  bool follows_field = false;
  for (Operand source : llvm::drop_begin(operands.list, operands.result_count)) {
    if (source.is_field() && opcode.order == OperandOrder::literal_between)
      source.kind = Operand::Kind::constant;
    if (!source.is_field() && follows_field && opcode.order == OperandOrder::modifiers_between)
      source.modifiers = static_cast<std::uint8_t>(fields.pop_back_val().number);
    follows_field = source.is_field();
    if (source.is_field())
      fields.push_back(source);
    else if (fields.empty() || !opcode.memory)  // Else it is the result again, of a d16 load.
      list.push_back(source);
  }

  const std::span sources = std::span(list).subspan(operands.result_count);
  if (sources.size() >= 2) {
    if (opcode.order == OperandOrder::data_first) std::swap(sources[0], sources[1]);
    const auto base = std::ranges::find_if(
        sources, [](const Operand& each) { return !each.registers.is_vector(); });
    if (opcode.order == OperandOrder::base_first && base != sources.end())
      std::rotate(base, std::next(base), sources.end());
  }
  // LLVM lists the destination of `movreld` among the sources.
  if (opcode.is_indexed() && operands.result_count == 0 && !list.empty()) operands.result_count = 1;
  list.append(fields);
  operands.list = std::move(list);
}

void interpret(Operands operands, Operation& operation) {
  const Opcode& opcode = *operation.opcode;
  const Operand first = operation.source(0);
  operation.flow = opcode.flow;
  operation.distance = distance_of(opcode, first);
  if (opcode.distance_unit != 0 && !operation.distance) operation.flow = Flow::jump_to_register;
  operation.exec = exec_change_of(opcode, operands, first);
  operation.saves_exec = opcode.saves_exec || (operation.is_scalar_move() && first.is_exec());
  // Older compilers read where LDS lies from this hardware register.
  constexpr int sh_mem_bases = 15;
  operation.reads_shared_base =
      opcode.name.starts_with("S_GETREG")
          ? (first.number & 63) == sh_mem_bases
          : std::ranges::count(operation.operands, Operand::Kind::shared_base, &Operand::kind) != 0;

  narrow_sources(operands, operation);
  settle_results(operands, operation);
  const auto append = [](auto& ranges, const auto& from) {
    for (const Operand& operand : from)
      if (operand.registers.count != 0) ranges.push_back(operand.registers);
  };
  append(operation.writes, operands.results());
  // An SDWA comparison names its result, and some descriptors add VCC all the same.
  if (opcode.rule != OperandRule::sdwa || !opcode.name.starts_with("V_CMP"))
    append(operation.writes, operands.implicit_results);
  append(operation.reads, operands.sources());
  append(operation.reads, operands.implicit_sources);
  for (const std::uint8_t at : operands.tied) {
    Operand old = operands.list[at];
    if (opcode.rule == OperandRule::half_sources) narrow(old.registers, low_half);
    append(operation.reads, std::span(&old, 1));
  }
}

}  // namespace gfxocc::machine
