// Nothing in a binary says how its workgroups are shaped, but its indices give that away:
//
//     in[(blockIdx.y * 8 + threadIdx.y) * width + blockIdx.x * 32 + threadIdx.x]
//
// moves 32 times as far for a step of blockIdx.x as for one of threadIdx.x, and 8 times as far in
// y. So each register is differentiated with respect to the six ids, in forward mode. An unknown
// such as `width` is given a random value, which cancels out of the ratio of two slopes.
//
// It is one pass in reverse postorder, without joins. That suffices for evidence: the costs are
// the tracer's, and a shape from here is reported as inferred.
#include "analysis/memory/slopes.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/memory/lanes/executor.hpp"
#include "analysis/memory/shapes.hpp"

namespace gfxocc::machine {
namespace {

constexpr int first_group_slope = 3;

/// With a smaller step in x, only the first few lanes take part, as when they write the results.
constexpr int narrowest_workgroup = 8;

/// A dual number.
struct Sloped {
  std::uint64_t value = 0;
  std::array<std::uint64_t, 6> slopes{};  ///< By the work-item's x, y and z, then the workgroup's.
  bool is_packed = false;                 ///< It is v0 with all three ids, or with x alone.

  [[nodiscard]] bool is_flat() const { return slopes == decltype(slopes){}; }
};

Sloped operator+(const Sloped& a, const Sloped& b) {
  Sloped sum{a.value + b.value};
  std::ranges::transform(a.slopes, b.slopes, sum.slopes.begin(), std::plus());
  return sum;
}

Sloped operator*(const Sloped& a, const Sloped& b) {
  Sloped product{a.value * b.value};
  std::ranges::transform(a.slopes, b.slopes, product.slopes.begin(),
                         [&](auto da, auto db) { return da * b.value + a.value * db; });
  return product;
}

Sloped operator-(const Sloped& a, const Sloped& b) { return a + b * Sloped{UINT64_MAX}; }

/// Absent unless it is a whole number that could count work-items.
std::optional<int> ratio(std::uint64_t large, std::uint64_t small) {
  if (small == 0) return std::nullopt;
  // The slopes may have wrapped, so the odd part of the divisor is inverted instead.
  const int zeros = std::countr_zero(small);
  const std::uint64_t times =
      (large >> zeros) * inverse_of_odd(small >> zeros) & UINT64_MAX >> zeros;
  return times > 1 && times <= max_workgroup_size && times * small == large
             ? std::optional(static_cast<int>(times))
             : std::nullopt;
}

void keep_least(std::optional<int>& kept, std::optional<int> found) {
  if (found) kept = std::min(kept.value_or(*found), *found);
}

class Differentiator {
 public:
  explicit Differentiator(KernelCode& code) : launch_(bare_launch(code)) {
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == 0 || !launch_.packs_ids) registers_[first_vgpr + axis] = id(axis);
      if (const auto index = launch_.group_id_register(axis); index && !registers_.contains(*index))
        registers_[*index] = id(first_group_slope + axis);
    }
    registers_[first_vgpr].is_packed = launch_.packs_ids;
    if (const auto sgpr = launch_.entry->dispatch_sgpr) registers_[first_sgpr + *sgpr] = packet_;
  }

  IdUses run(const DecodedFunction& function) && {
    for (const BlockIndex index : llvm::reverse(function.graph.postorder))
      for (const Instruction& each : function.instructions_of(function.graph.blocks[index]))
        step(each);
    return std::move(uses_);
  }

 private:
  Sloped unknown() { return {Algebra::hash_names(++unknowns_, 0)}; }

  Sloped id(int which) {
    Sloped result = unknown();
    result.slopes.at(which) = 1;
    return result;
  }

  Sloped read(const Operand& operand, int word = 0) {
    if (operand.is_number()) return {static_cast<std::uint64_t>(operand.extended().number)};
    const bool is_ttmp = operand.kind == Operand::Kind::ttmp;
    if (!is_ttmp && operand.kind != Operand::Kind::registers) return unknown();
    const int index = (is_ttmp ? first_ttmp + operand.number : operand.registers.first) + word;
    const auto [entry, is_new] = registers_.try_emplace(index);
    if (is_new) entry->second = unknown();
    return entry->second;
  }

  Sloped shifted(const Sloped& value, const Sloped& count) {
    return value * (count.value < 32 ? Sloped{std::uint64_t{1} << count.value} : unknown());
  }

  /// Only the fields of packed ids keep a slope, and the low half of ttmp7, which is the id in y.
  Sloped field(const Sloped& value, std::uint64_t first, std::uint64_t mask) {
    if (!value.is_packed)
      return first == 0 && mask == 0xffff && !value.is_flat() ? value : unknown();
    if (first % id_bits != 0 || first / id_bits > 2 || (first == 0 && mask != bits_below(id_bits)))
      return unknown();
    uses_.axes = 3;
    return id(static_cast<int>(first / id_bits));
  }

  Sloped apply(const Meaning& meaning, const Sloped& a, const Sloped& b, const Sloped& c) {
    if (meaning.is_sdwa || meaning.bits == 16) return unknown();
    if (meaning.adds()) return a + b;
    if (meaning.subtracts()) return a - b;
    if (meaning.action == Action::move) return a;
    if (meaning.action == Action::wide_multiply) return a * b;
    if (meaning.action == Action::wide_multiply_add) return a * b + c;
    if (meaning.action == Action::wide_shift_add) return shifted(a, b) + c;
    if (meaning.action == Action::other) return unknown();
    // clang-format off
    switch (meaning.formula) {
      using enum Formula;
      case move:                               return a;
      case bit_or:                             return a + b;
      case add3: case or3:                     return a + b + c;
      case subtract_reversed:                  return b - a;
      case multiply: case multiply_24:         return a * b;
      case multiply_add: case multiply_add_24: return a * b + c;
      case shift_left:                         return shifted(a, b);
      case shift_left_reversed:                return shifted(b, a);
      case shift_add: case shift_or:           return shifted(a, b) + c;
      case add_shift:                          return shifted(a + b, c);
      case bit_and:                            return a.is_flat() ? field(b, 0, a.value) : field(a, 0, b.value);
      case and_or:                             return field(a, 0, b.value) + c;
      case field_extract:                      return field(a, b.value, bits_below(static_cast<int>(c.value & 31)));
      case shift_right_reversed:               return field(b, a.value, all_bits);
      default:                                 return unknown();
    }
    // clang-format on
  }

  Sloped result_of(const Operation& operation) {
    const Meaning& meaning = operation.meaning();
    const Sloped first = read(operation.source(0));
    const Sloped second = read(operation.source(1));
    if (meaning.action == Action::wide_shift_left)
      return operation.unit() == ExecutionUnit::salu ? shifted(first, second)
                                                     : shifted(second, first);
    if (meaning.action == Action::with_immediate)
      return apply(meaning, read(operation.operand(0)), read(operation.operands.back()), {});
    if (meaning.action == Action::compare) learn_from(first - second);
    return apply(meaning, first, second, read(operation.source(2)));
  }

  void learn_from(const Sloped& index) {
    const auto& slopes = index.slopes;
    for (int axis = 0; axis < 3; ++axis)
      if (const auto extent = ratio(slopes.at(first_group_slope + axis), slopes.at(axis));
          axis > 0 || extent >= narrowest_workgroup)
        keep_least(uses_.extents.at(axis), extent);
    keep_least(uses_.row, ratio(slopes[1], slopes[0]));
    uses_.has_z = uses_.has_z || slopes[2] != 0;
  }

  void learn_from_access(const Instruction& instruction) {
    const Operation& operation = *instruction.operation;
    const MemoryAccess& access = *operation.memory;
    const Sloped address = read(operation.operand(access.vector_address)) +
                           read(operation.operand(access.scalar_base)) +
                           read(operation.operand(access.scalar_offset));
    learn_from(address);
    if (access.space != AddressSpace::lds) return;
    const auto [x, y, z, group_x, group_y, group_z] = address.slopes;
    if (const auto row = ratio(y, x); row && x <= 16 && *row < uses_.tile_row.value_or(INT32_MAX)) {
      uses_.tile_row = row;
      uses_.tile_element_bytes = static_cast<int>(x);
    }
    // LLVM numbers the work-items with z fastest, and takes the size in z with the reserved field
    // behind it, which no program would do.
    if (z > 0 && z <= UINT16_MAX && y == z * size_in_z_.value)
      uses_.private_bytes[&instruction] = static_cast<int>(z);
  }

  void step(const Instruction& instruction) {
    const Operation& operation = *instruction.operation;
    for (const RegisterRange& range : operation.reads)
      for (int axis = 1; axis < 3 && !launch_.packs_ids; ++axis)
        if (range.first <= first_vgpr + axis && first_vgpr + axis < range.end() &&
            !is_written_.at(axis))
          uses_.axes = std::max(uses_.axes, axis + 1);

    llvm::SmallVector<std::pair<int, Sloped>, 2> results;
    const int first = operation.operand(0).registers.first;
    const Meanings& meanings = operation.opcode->meanings;
    if (is_traced(operation)) {
      learn_from_access(instruction);
    } else if (operation.memory) {
      const int word = (size_in_dispatch_packet + 4 - operation.memory->offsets[0]) / 4;
      if (word >= 0 && word < operation.result().count &&
          read(operation.operand(operation.memory->scalar_base)).value == packet_.value)
        results.emplace_back(first + word, size_in_z_);
    } else if (meanings.second) {
      // The sources of the first half lead the list, and those of the second end it.
      const std::size_t last = operation.operands.size() - meanings.second->sources;
      for (const auto& [half, at] : {std::pair<int, std::size_t>(0, 2), {1, last}})
        results.emplace_back(
            operation.operand(half).registers.first,
            apply(half == 0 ? meanings.first : *meanings.second, read(operation.operand(at)),
                  read(operation.operand(at + 1)), {}));
    } else if (operation.unit() == ExecutionUnit::salu || operation.unit() == ExecutionUnit::valu) {
      const Sloped result = result_of(operation);
      if (operation.result_count > 0 && operation.operand(0).kind == Operand::Kind::registers)
        results.emplace_back(first, result);
    }
    for (const RegisterRange& range : operation.writes) {
      for (int index = range.first; index < range.end(); ++index) {
        registers_.erase(index);
        if (index >= first_vgpr && index < first_vgpr + 3)
          is_written_.at(index - first_vgpr) = true;
      }
    }
    for (const auto& [index, result] : results) registers_[index] = result;
  }

  WaveLaunch launch_;
  std::uint64_t unknowns_ = 0;
  Sloped packet_ = unknown();
  Sloped size_in_z_ = unknown();
  llvm::DenseMap<int, Sloped> registers_;
  std::array<bool, 3> is_written_{};  ///< Of v0, v1 and v2.
  IdUses uses_;
};

}  // namespace

IdUses find_id_uses(KernelCode& code) { return Differentiator(code).run(code.function()); }

}  // namespace gfxocc::machine
