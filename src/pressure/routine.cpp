// A call or a long branch does not name its target. It computes it:
//
//     s_getpc_b64 s[4:5]
//     s_add_u32   s4, s4, 0x1f0       ; in a relocatable object, a relocation gives the number
//     s_addc_u32  s5, s5, 0
//     s_swappc_b64 s[30:31], s[4:5]
//
// The steps may be far apart, and the address may be copied or kept in a VGPR's lane between them.
// One pass in layout order follows such values. The low SGPR of a pair stands for the whole.
#include "pressure/routine.hpp"

#include <algorithm>
#include <map>

namespace gfxocc::pressure {
namespace {

struct Value {
  std::uint64_t bits = 0;
  bool is_address = false;
  bool is_table_entry = false;  ///< `bits` is what a load through it will give.
};
using Known = std::optional<Value>;

class ScalarValues {
 public:
  explicit ScalarValues(const Image& image) : image_(image) {}

  [[nodiscard]] Known of(const Operand& source) const {
    if (source.is_number) return Value{static_cast<std::uint64_t>(std::int64_t{source.number})};
    if (!source.registers.is_scalar()) return std::nullopt;
    return sgprs_.at(source.registers.first - first_sgpr);
  }

  /// Returns the value that the instruction leaves in its result.
  Known execute(const Instruction& instruction) {
    const Operation& operation = *instruction.operation;
    if (operation.role == Role::write_lane && operation.sources[1].is_number)
      lanes_[{operation.result().first, operation.sources[1].number}] = of(operation.sources[0]);
    const Known result = evaluate(instruction);
    for (const Span& written : operation.writes)
      if (written.is_scalar())
        std::fill_n(sgprs_.begin() + (written.first - first_sgpr), written.count, std::nullopt);
    if (operation.result().is_scalar()) sgprs_.at(operation.result().first - first_sgpr) = result;
    return result;
  }

 private:
  [[nodiscard]] Known evaluate(const Instruction& instruction) const {
    const Operation& operation = *instruction.operation;
    const auto& sources = operation.sources;
    switch (operation.role) {
      case Role::get_pc:
        return Value{instruction.address + operation.size, true};
      case Role::scalar_move:
        return of(sources[0]);
      case Role::scalar_add:
      case Role::scalar_subtract:
        return combine(instruction);
      case Role::scalar_absolute:
        if (const Known value = of(sources[0]))
          return Value{static_cast<std::int64_t>(value->bits) < 0 ? 0 - value->bits : value->bits};
        return std::nullopt;
      case Role::scalar_load:
        return load(of(sources[0]), sources[1].number);
      case Role::read_lane:
        if (const auto lane = lanes_.find({sources[0].registers.first, sources[1].number});
            lane != lanes_.end() && sources[1].is_number)
          return lane->second;
        return std::nullopt;
      default:
        return std::nullopt;
    }
  }

  [[nodiscard]] Known combine(const Instruction& instruction) const {
    const Operation& operation = *instruction.operation;
    const Known left = of(operation.sources[0]);
    const Known right = of(operation.sources[1]);
    if (!left || !right) return std::nullopt;
    Value result{
        operation.role == Role::scalar_add ? left->bits + right->bits : left->bits - right->bits,
        left->is_address != right->is_address};
    const Address literal = instruction.address + 4;
    if (const Relocation* relocation =
            operation.size > 4 ? image_.relocation_at(literal) : nullptr) {
      if (!relocation->symbol) return std::nullopt;
      result.bits += *relocation->symbol - literal;
      result.is_table_entry = relocation->is_table_entry;
    }
    return result;
  }

  /// Only the GOT's contents are known: any other pointer in memory may have changed.
  [[nodiscard]] Known load(Known base, std::int32_t offset) const {
    if (!base || !base->is_address) return std::nullopt;
    if (base->is_table_entry) return Value{base->bits, true};
    const Relocation* slot = image_.relocation_at(base->bits + offset);
    if (slot == nullptr || !slot->symbol || !slot->is_table_entry) return std::nullopt;
    return Value{*slot->symbol, true};
  }

  const Image& image_;
  std::array<Known, register_count - first_sgpr> sgprs_{};
  std::map<std::pair<int, int>, Known> lanes_;
};

bool is_direct(const Operation& operation) {
  return operation.flow != Flow::next && operation.flow != Flow::end &&
         operation.sources[0].is_number;
}

bool has_computed_target(const Operation& operation) {
  return (operation.flow == Flow::call || operation.flow == Flow::jump_to_register) &&
         !is_direct(operation);
}

bool has_scalar_base(const Operation& operation) {
  return is_memory_access(operation.role) && !operation.has_vector_address;
}

void compute_targets(Routine& routine, const Image& image) {
  ScalarValues values(image);
  for (Instruction& instruction : routine.instructions) {
    const Operation& operation = *instruction.operation;
    if (has_computed_target(operation)) {
      if (const Known value = values.of(operation.sources[0]); value && value->is_address)
        instruction.target = value->bits;
    } else if (has_scalar_base(operation)) {
      if (const Known value = values.of(operation.sources[1])) instruction.target = value->bits;
    }
    const Known result = values.execute(instruction);
    if (result && result->is_address && operation.role != Role::get_pc)
      routine.computed_addresses.push_back(result->bits);
  }
}

std::optional<Address> direct_target(const Instruction& instruction, const Image& image) {
  if (const Relocation* relocation = image.relocation_at(instruction.address))
    return relocation->symbol;
  const Operation& operation = *instruction.operation;
  return instruction.address + operation.size + operation.sources[0].number;
}

}  // namespace

std::optional<std::size_t> Routine::index_of(std::optional<Address> address) const {
  if (!address) return std::nullopt;
  const auto found = std::ranges::lower_bound(instructions, *address, {}, &Instruction::address);
  if (found == instructions.end() || found->address != *address) return std::nullopt;
  return found - instructions.begin();
}

Routine decode_routine(const Function& function, const Image& image, Decoder& decoder) {
  Routine routine{&function};
  routine.instructions.reserve(function.code.size() / 4);
  bool needs_values = false;
  for (std::size_t offset = 0; offset + 4 <= function.code.size();) {
    const Operation& operation = decoder.decode(function.code.substr(offset));
    Instruction instruction{&operation, function.address + offset};
    if (is_direct(operation)) instruction.target = direct_target(instruction, image);
    needs_values = needs_values || has_computed_target(operation) || has_scalar_base(operation);
    routine.instructions.push_back(instruction);
    offset += operation.size;
  }
  if (needs_values) compute_targets(routine, image);
  return routine;
}

}  // namespace gfxocc::pressure
