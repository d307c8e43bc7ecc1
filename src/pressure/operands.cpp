// LLVM's operand lists name whole registers, and call a result "also read" whenever any of its
// bits may survive. Taken literally, a 16-bit load would keep both halves of its register alive.
// The bit positions are those of the ISA guides' "Microcode Formats" chapters.
#include "pressure/operands.hpp"

#include <algorithm>

namespace gfxocc::pressure {
namespace {

// In the modifier that precedes a source. In the first source's modifier of an unpacked
// instruction, `op_sel_hi` stands for the result's `op_sel`.
constexpr int op_sel = 4;
constexpr int op_sel_hi = 8;

void narrow(Span& span, Halves halves) {
  if (span.is_vector() && span.count == 1 && span.halves == both_halves) span.halves = halves;
}

void write_half(Operands& operands, Halves halves) {
  if (!operands.results.empty()) narrow(operands.results.front().registers, halves);
  operands.tied.clear();
}

/// Calls `visit(registers, modifier)` for each register source; 0 stands for no modifier.
template <class Visit>
void each_modified_source(Operands& operands, Visit visit) {
  auto& sources = operands.sources;
  // Forms with modifiers start with one, and alternate. Others have at most three operands.
  const bool has_modifiers = sources.size() > 3 && sources.front().is_number;
  for (std::size_t at = has_modifiers ? 1 : 0; at < sources.size(); at += has_modifiers ? 2 : 1)
    visit(sources[at].registers, has_modifiers ? sources[at - 1].number : 0);
}

void select_halves(Operands& operands) {
  each_modified_source(operands, [](Span& span, int modifier) {
    narrow(span, (modifier & op_sel) != 0 ? high_half : low_half);
  });
  const auto& sources = operands.sources;
  if (sources.size() > 3 && sources[0].is_number && (sources[0].number & op_sel_hi) != 0 &&
      !operands.results.empty())
    narrow(operands.results.front().registers, high_half);
}

/// In `v_fma_mix*`, `op_sel_hi` marks a source as 16 bits wide.
void select_mixed_halves(Operands& operands) {
  each_modified_source(operands, [](Span& span, int modifier) {
    if ((modifier & op_sel_hi) != 0) narrow(span, (modifier & op_sel) != 0 ? high_half : low_half);
  });
}

void select_from_pairs(Operands& operands, bool is_move) {
  each_modified_source(operands, [is_move](Span& span, int modifier) {
    const bool second = (modifier & op_sel) != 0;
    if (span.count == 2 && (is_move || second == ((modifier & op_sel_hi) != 0)))
      span = span_of(span.first + (second ? 1 : 0));
  });
}

void select_stored_half(Operands& operands, Role role, Halves halves) {
  auto& sources = operands.sources;
  const auto is_vector = [](const Operand& source) { return source.registers.is_vector(); };
  const bool data_is_first = role == Role::scratch_store || role == Role::buffer_store;
  if (data_is_first && !sources.empty()) return narrow(sources.front().registers, halves);
  const auto data = std::find_if(sources.rbegin(), sources.rend(), is_vector);
  if (data != sources.rend()) narrow(data->registers, halves);
}

/// Narrows a register that stands beside a number with which `drops_high_half`.
template <class Test>
void select_by_number(Operands& operands, Test drops_high_half) {
  auto& sources = operands.sources;
  if (sources.size() < 2) return;
  for (const int at : {0, 1})
    if (sources[at].is_number && drops_high_half(static_cast<std::uint32_t>(sources[at].number)))
      narrow(sources[1 - at].registers, low_half);
}

/// Returns whether the result keeps bits that halves cannot describe.
bool select_sdwa(Operands& operands) {
  constexpr std::array by_selector{low_half, low_half,  high_half,  high_half,
                                   low_half, high_half, both_halves};
  constexpr unsigned first_word_selector = 4;
  constexpr unsigned preserve = 2;
  const SdwaSelectors selectors(operands.last_word);
  if (operands.sources.size() > 3) {
    narrow(operands.sources[1].registers, by_selector.at(selectors.sources[0]));
    narrow(operands.sources[3].registers, by_selector.at(selectors.sources[1]));
  }
  const bool has_vector_result =
      !operands.results.empty() && operands.results.front().registers.is_vector();
  if (!has_vector_result || selectors.rest_of_result != preserve) return false;
  narrow(operands.results.front().registers, by_selector.at(selectors.result));
  return selectors.result < first_word_selector;
}

/// With all rows and banks enabled and `bound_ctrl`, every lane gets a new value.
bool dpp_writes_every_lane(std::uint32_t control) {
  return control >> 24 == 0xff && (control >> 19 & 1) != 0;
}

Span split_off_upper_addend(Operands& operands) {
  if (operands.sources.size() < 3 || operands.sources[2].registers.count != 2) return {};
  Span& addend = operands.sources[2].registers;
  addend.count = 1;
  return span_of(addend.first + 1);
}

void apply_quirk(const Opcode& opcode, Operands& operands, Operation& operation) {
  if (opcode.has_mixed_sources) select_mixed_halves(operands);
  switch (opcode.quirk) {
    case Quirk::none:
      break;
    case Quirk::writes_low_half:
    case Quirk::writes_high_half:
      write_half(operands, opcode.quirk == Quirk::writes_low_half ? low_half : high_half);
      break;
    case Quirk::keeps_old_value:
      // As a read, it would make a VGPR that holds spilled SGPRs live from the entry.
      operands.tied.clear();
      operation.keeps_old_value = true;
      break;
    case Quirk::updates_result:
      if (!operands.results.empty()) operands.tied.push_back(operands.results.front().registers);
      break;
    case Quirk::stores_low_half:
    case Quirk::stores_high_half:
      select_stored_half(operands, opcode.role,
                         opcode.quirk == Quirk::stores_low_half ? low_half : high_half);
      break;
    case Quirk::half_sources:
      select_halves(operands);
      break;
    case Quirk::packed_pairs:
    case Quirk::packed_move:
      select_from_pairs(operands, opcode.quirk == Quirk::packed_move);
      break;
    case Quirk::masks_source:
      select_by_number(operands, [](std::uint32_t mask) { return mask <= 0xffff; });
      break;
    case Quirk::shifts_source:
      select_by_number(operands, [](std::uint32_t bits) { return bits >= 16 && bits < 32; });
      break;
    case Quirk::sdwa:
      operation.keeps_old_value = select_sdwa(operands);
      break;
    case Quirk::wide_addend:
      operation.upper_addend = split_off_upper_addend(operands);
      break;
    case Quirk::dpp:
      if (dpp_writes_every_lane(operands.last_word)) operands.tied.clear();
      break;
  }
}

/// Data, scalar base and offset.
std::array<Operand, 3> parts_of_access(const Opcode& opcode, const Operands& operands) {
  const bool is_load = !operands.results.empty();
  std::span<const Operand> rest = operands.sources;
  const auto take = [&]() -> Operand {
    if (rest.empty()) return {};
    const Operand source = rest.front();
    rest = rest.subspan(1);
    return source;
  };
  const Operand data = is_load ? operands.results.front() : take();
  if (opcode.has_vector_address) take();
  const bool is_buffer = opcode.role == Role::buffer_store || opcode.role == Role::buffer_load;
  if (is_buffer) take();  // The resource.
  const bool has_base = is_buffer || (!rest.empty() && !rest.front().is_number);
  const Operand base = has_base ? take() : Operand{.is_number = true};
  return {data, base, take()};
}

std::array<Operand, 3> leading_sources(const Opcode& opcode, const Operands& operands) {
  if (is_memory_access(opcode.role)) return parts_of_access(opcode, operands);
  std::array<Operand, 3> sources{};
  std::copy_n(operands.sources.begin(), std::min(operands.sources.size(), sources.size()),
              sources.begin());
  if (opcode.distance_unit > 1)
    sources[0].number = static_cast<std::int16_t>(sources[0].number) * opcode.distance_unit;
  return sources;
}

ExecChange exec_change_of(const Opcode& opcode, const Operands& operands) {
  const auto is_exec = [](const Operand& operand) { return operand.is_exec; };
  if (std::ranges::none_of(operands.results, is_exec) &&
      std::ranges::none_of(operands.implicit_results, is_exec))
    return ExecChange::none;
  const bool enables_all = !operands.sources.empty() && operands.sources[0].is_number &&
                           operands.sources[0].number == -1;
  const bool is_scalar = opcode.exec == ExecChange::copies || opcode.saves_exec;
  return enables_all && is_scalar ? ExecChange::widens : opcode.exec;
}

}  // namespace

Operation interpret(const Opcode& opcode, Operands operands) {
  Operation operation;
  apply_quirk(opcode, operands, operation);
  operation.flow = opcode.flow;
  operation.role = opcode.role;
  operation.has_vector_address = opcode.has_vector_address;
  operation.sources = leading_sources(opcode, operands);
  if (opcode.distance_unit != 0 && !operation.sources[0].is_number)
    operation.flow = Flow::jump_to_register;
  operation.exec = exec_change_of(opcode, operands);
  operation.saves_exec =
      opcode.saves_exec || (opcode.role == Role::scalar_move && !operands.sources.empty() &&
                            operands.sources[0].is_exec);

  const auto append = [](auto& spans, const auto& from) {
    for (const Operand& operand : from)
      if (operand.registers.count != 0) spans.push_back(operand.registers);
  };
  append(operation.writes, operands.results);
  append(operation.writes, operands.implicit_results);
  append(operation.reads, operands.sources);
  append(operation.reads, operands.implicit_sources);
  operation.reads.append(operands.tied);
  return operation;
}

}  // namespace gfxocc::pressure
