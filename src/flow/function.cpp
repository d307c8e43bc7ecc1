// A call or a long branch does not name its target. It computes it:
//
//     s_getpc_b64 s[4:5]
//     s_add_u32   s4, s4, 0x1f0       ; in a relocatable object, a relocation gives the number
//     s_addc_u32  s5, s5, 0
//     s_swappc_b64 s[30:31], s[4:5]
//
// The steps may be far apart, and the address may be copied or kept in a VGPR's lane between them.
// There is no flow graph before the targets are known, so one pass in layout order follows them.
#include "flow/function.hpp"

#include <algorithm>

#include "flow/bank_modes.hpp"
#include "flow/scalars.hpp"

namespace gfxocc::machine {
namespace {

bool has_computed_target(const Operation& operation) {
  return (operation.flow == Flow::call || operation.flow == Flow::jump_to_register) &&
         !operation.distance;
}

/// The operand that says where a scratch access goes, if no vector register has a say.
std::optional<Operand> scalar_address_of(const Operation& operation) {
  const bool is_buffer = operation.kind() == OpcodeClass::buffer_access;
  if (!is_buffer && operation.kind() != OpcodeClass::scratch_access) return std::nullopt;
  const MemoryAccess& access = *operation.memory;
  if (access.has_vector_address()) return std::nullopt;
  const std::uint8_t at = is_buffer ? access.scalar_offset : access.scalar_base;
  if (at == MemoryAccess::no_operand) return Operand{.kind = Operand::Kind::constant};
  return operation.operand(at);
}

void compute_targets(DecodedFunction& function) {
  using enum Scalar::Kind;
  Scalars scalars(*function.object);
  function.computed_addresses.clear();
  for (Instruction& instruction : function.instructions) {
    const Operation& operation = *instruction.operation;
    const auto take = [&](const Operand& operand, Scalar::Kind kind) {
      if (const auto value = scalars.of(operand); value && value->kind == kind)
        instruction.target = value->number;
    };
    if (!operation.distance) instruction.target.reset();
    if (has_computed_target(operation))
      take(operation.source(0), address);
    else if (const auto offset = scalar_address_of(operation))
      take(*offset, constant);
    const std::optional<Scalar> result = scalars.execute(instruction);
    if (result && result->kind == address && operation.kind() != OpcodeClass::get_pc)
      function.computed_addresses.push_back(result->number);
  }
}

std::optional<Address> direct_target(const Instruction& instruction, const CodeObject& object) {
  if (const Relocation* relocation = object.relocation_at(instruction.address))
    return relocation->symbol;
  const Operation& operation = *instruction.operation;
  return instruction.address + operation.size + *operation.distance;
}

}  // namespace

std::optional<std::size_t> DecodedFunction::index_of(std::optional<Address> address) const {
  if (!address) return std::nullopt;
  const auto found = std::ranges::lower_bound(instructions, *address, {}, &Instruction::address);
  if (found == instructions.end() || found->address != *address) return std::nullopt;
  return found - instructions.begin();
}

DecodedFunction decode_function(const FunctionSymbol& symbol, const CodeObject& object,
                                Decoder& decoder) {
  DecodedFunction function{&symbol, &object};
  const std::vector<const Operation*> operations = decoder.decode_all(symbol.code);
  function.instructions.reserve(operations.size());
  bool needs_values = false;
  for (Address address = symbol.address; const Operation* operation : operations) {
    Instruction& instruction = function.instructions.emplace_back(Instruction{operation, address});
    if (operation->distance) instruction.target = direct_target(instruction, object);
    needs_values = needs_values || has_computed_target(*operation) || scalar_address_of(*operation);
    address += operation->size;
  }
  if (needs_values) compute_targets(function);
  function.graph = build_flow_graph(function);
  // An address may be kept in the lanes of a VGPR, whose number is known only now.
  if (decoder.has_vgpr_banks() && apply_bank_modes(function, decoder) && needs_values) {
    compute_targets(function);
    function.graph = build_flow_graph(function);
  }
  return function;
}

}  // namespace gfxocc::machine
