// The registers of one wave at one point of its code.
#pragma once

#include <vector>

#include "analysis/memory/lanes/algebra.hpp"
#include "isa/operand.hpp"

namespace gfxocc::machine {

// Behind the registers that isa/ numbers. Then come the SGPRs that are spilled to a VGPR's lanes.
inline constexpr int scc_register = register_count;
inline constexpr int m0_register = scc_register + 1;
inline constexpr int first_ttmp = m0_register + 1;
inline constexpr int first_spill_slot = first_ttmp + 16;
inline constexpr int first_lane_spill = first_spill_slot + budget::followed_slots;

/// A VGPR that is spilled to scratch memory counts as one.
constexpr bool is_vector(int index) {
  return index < first_sgpr || (index >= first_spill_slot && index < first_lane_spill);
}

/// What a register holds. It never changes, so states share it.
struct Value {
  Term term;

  // In a vector register.
  Mask valid = Mask::none;  ///< The lanes for which the term holds.
  Cause otherwise;          ///< Why it does not for the rest.
  /// A `then` may reuse a register that its `else` still reads. So a write under a mask keeps what
  /// it covers: outside the lanes of `written`, the register holds `beneath`.
  const Value* beneath = nullptr;
  Mask written = Mask::none;

  // In a scalar register that holds a mask, or 32 lanes of one.
  std::optional<Mask> mask;
  Halves half = both_halves;    ///< Both, if either half of `mask` will do.
  Mask condition = Mask::none;  ///< One that all lanes share, which the mask may stand for.
};

struct State {
  static constexpr std::uint64_t certain = std::uint64_t{1} << 63;

  /// By the place that the wave has given each register. Null, or beyond the end, where nothing is
  /// known.
  std::vector<const Value*> values;
  Mask exec = Mask::none;
  // What the branches that led here have shown.
  Mask empty = Mask::none;
  Mask not_empty = Mask::all;
  /// Unknown branches halve it, and joins add it up: it is `certain` where every run gets here.
  std::uint64_t path_weight = certain;

  [[nodiscard]] const Value* at(std::size_t place) const {
    return place < values.size() ? values[place] : nullptr;
  }
};

class Wave {
 public:
  Wave(int wave_size, Masks& masks)
      : masks(masks), algebra(wave_size, arena_, budget), size(wave_size) {
    masks.restart(budget);
    places_.fill(no_place);
  }
  Wave(const Wave&) = delete;
  Wave& operator=(const Wave&) = delete;

  /// Makes it the current one.
  void enter(State entered);
  void set_exec(Mask exec);

  // A state is copied at every branch, so it has places only for the registers that get a value.
  [[nodiscard]] const Value* value_in(int index) const { return state.at(places_[index]); }
  void set(int index, const Value* value) {
    if (places_[index] < state.values.size())
      state.values[places_[index]] = value;
    else if (value != nullptr)
      set_new(index, value);
  }
  void fill(int first, int end, const Value* value) {
    for (int index = first; index < end; ++index) set(index, value);
  }
  /// `first_lane_spill` for any SGPR in a lane.
  [[nodiscard]] int register_at(std::size_t place) const { return registers_[place]; }
  /// Forgets all VGPRs and SGPRs but these.
  void keep_only(const RegisterSet& needed, State& in) const;

  /// One word of an operand, for the active lanes.
  Term read(const Operand& operand, int word = 0);
  Term read(int index);
  Term read_vector(const Value* value, Mask lanes, Mask empty);
  /// A vector register changes only in the active lanes.
  void write(const Operand& operand, const Term& term, int word = 0);
  void write(int index, const Term& term);

  Mask read_mask(const Operand& operand);
  void write_mask(const Operand& operand, Mask mask, Mask condition = Mask::none);
  /// Null for what is no register.
  [[nodiscard]] const Value* value_of(const Operand& operand, int word = 0) const;
  /// Copies a scalar with all that is known of it. Neither side is EXEC.
  void copy_scalar(const Operand& to, const Operand& from, int words);
  [[nodiscard]] Operand vcc() const;

  /// Which lanes pass `threadIdx.x == i` is unknown, but they all have the same `threadIdx.x`. This
  /// records that the two terms are equal in the lanes of a mask.
  void note_equality(Mask holds, const Term& left, const Term& right);
  /// A number for each lane, of which all active lanes have the same. Null if none is known.
  const Word* keys_of_active_lanes();

  /// `v_writelane` and `v_readlane`, which the compiler uses for spilled SGPRs.
  void write_lane(int vgpr, int lane, const Operand& from);
  bool reload_from_lane(const Operand& to, int vgpr, int lane);
  [[nodiscard]] bool holds_spilled_sgprs(const Value* value) const { return value == &spill_vgpr_; }

  /// What holds after either of two paths. Given `needed`, other registers may be forgotten.
  void merge(State& into, const State& other, const RegisterSet* needed);

  const Value* keep(const Value& value) { return new (arena_.Allocate<Value>()) Value(value); }
  const Value* scalar(const Term& term) { return keep({.term = term}); }
  const Value* lost(Cause cause) { return keep({unknown_term(cause), Mask::none, cause}); }
  const Value* mask_value(Mask mask, Halves half, Mask condition = Mask::none);
  Mask mask_in(const Value* value, Halves half);

 private:
  Arena arena_;

 public:
  StepBudget budget;
  Masks& masks;
  Algebra algebra;
  State state;
  const int size;

 private:
  void write_vector(int index, const Term& term);
  Value overlay(const Value* old, const Term& term);
  const Value* scalar_value(const Operand& operand, int word);
  std::uint32_t new_place(int index);
  void set_new(int index, const Value* value);
  void set_at(std::size_t place, const Value* value);

  struct Join;
  bool describes(const Value* value, const Value* other, Mask empty);
  const Value* merge_vectors(Join& join, const Value* left, const Value* right);
  const Value* merge_scalars(Join& join, const Value* left, const Value* right);
  Mask merge_masks(Join& join, Mask left, Mask right);

  struct Selection {
    Mask lanes;
    const Word* keys;
  };
  llvm::SmallVector<Selection, 8> selections_;
  llvm::DenseMap<int, const Value*> last_patched_;  ///< By VGPR: what `write_lane` made of it.

  const Value spill_vgpr_{
      unknown_term({Uncertainty::instruction}), Mask::none, {Uncertainty::instruction}};
  static constexpr std::uint32_t no_place = UINT32_MAX;
  std::array<std::uint32_t, first_lane_spill> places_{};  ///< By register.
  llvm::SmallVector<int, 128> registers_;                 ///< By place.
  llvm::DenseMap<std::pair<int, int>, std::uint32_t>
      lane_spills_;  ///< The place of each VGPR's lane.
};

/// Whether both are the same number in every lane, by the look of them.
inline bool is_same(const Term& left, const Term& right) {
  return left.lanes == right.lanes && (left.lanes != nullptr || left.number == right.number) &&
         left.unknown_bits == 0 && right.unknown_bits == 0 &&
         left.uniform.name == right.uniform.name;
}

}  // namespace gfxocc::machine
