// What the SGPRs hold, as far as the flow of a function depends on it: the targets of its calls,
// the flags that its branches test, and the counters of its loops.
//
//     s_getpc_b64 s[4:5]        s4 is an address
//     s_mov_b64 s[0:1], -1      s0 and s1 are constants
//     s_add_i32 s3, s2, 8       s3 is 8 more than s2 was when the trip began
//     s_cmp_lt_i32 s3, 64       SCC is a comparison of that with a constant
//
// The addresses of a wave's lanes are another matter: see analysis/memory/lanes/.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <vector>

#include "flow/function.hpp"

namespace gfxocc::machine {

struct Scalar {
  enum class Kind : std::uint8_t {
    constant,
    address,        ///< Made from the program counter. The low SGPR of a pair stands for the whole.
    table_entry,    ///< The address of a slot of the GOT; `number` is what the slot holds.
    relative,       ///< `number` more than the register `base` held when the trip began.
    relative_high,  ///< The upper word of such a sum of 64 bits; `number` is the whole sum's.
    mask,           ///< n or -n: all lanes if comparison n - 1 does or does not hold, else none.
  };
  std::int64_t number = 0;
  Kind kind = Kind::constant;
  int base = 0;

  bool operator==(const Scalar&) const = default;
};

struct ScalarComparison {
  unsigned relation = equal;
  bool is_signed = false;
  std::array<Scalar, 2> sides;
  std::optional<std::array<Scalar, 2>> upper_words;  ///< Where it is of 64 bits.
};

class Scalars {
 public:
  /// Nothing is known.
  explicit Scalars(const CodeObject& object) : object_(&object) {}

  /// Each SGPR is known as itself, and comparisons are kept.
  static Scalars at_start_of_trip(const CodeObject& object);

  /// Returns the value that the instruction leaves in its result.
  std::optional<Scalar> execute(const Instruction& instruction);
  /// For an instruction that only some trips run, or some run many times.
  void forget_results(const Operation& operation);
  void forget(const RegisterSet& registers);
  /// Keeps what both agree on, and returns whether anything was lost.
  bool keep_common(const Scalars& other);

  [[nodiscard]] std::optional<Scalar> in(int sgpr) const;
  [[nodiscard]] std::optional<Scalar> of(const Operand& operand, int word = 0) const;
  /// What must hold for a branch on SCC or VCC to be taken.
  [[nodiscard]] std::optional<ScalarComparison> condition_of(const Operation& branch) const;

 private:
  using Known = std::optional<Scalar>;

  void set(int place, Scalar value);
  void erase(int first, int end, bool keeps_addresses = false);
  [[nodiscard]] std::array<Known, 2> results_of(const Instruction& instruction) const;
  [[nodiscard]] Known sum_of(const Instruction& instruction) const;
  [[nodiscard]] Known upper_sum_of(const Operation& operation, Known lower) const;
  [[nodiscard]] Known load(Known base, std::int32_t offset) const;
  [[nodiscard]] Known mask_of(const Operation& operation) const;
  int compare(const Operation& operation);

  const CodeObject* object_;
  /// In the order of their places: the SGPRs, and then the lanes of VGPRs that hold spilled ones.
  llvm::SmallVector<std::pair<int, Scalar>, 4> known_;

  // Only within a trip.
  bool is_trip_ = false;
  std::bitset<register_count - first_sgpr> is_unchanged_;
  std::vector<ScalarComparison> comparisons_;
  int scc_ = 0;     ///< As the number of a mask; 0 if it is unknown.
  Known carry_of_;  ///< The sum whose carry SCC holds.
};

/// By block, what is known at its end on every path; absent if the wave cannot get there.
std::vector<std::optional<Scalars>> propagate_scalars(const DecodedFunction& function);

}  // namespace gfxocc::machine
