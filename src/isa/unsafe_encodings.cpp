#include "isa/unsafe_encodings.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/MC/MCInst.h>

#include "isa/operands.hpp"

namespace gfxocc::machine {
namespace {

/// The F8F6F4 matrix instructions, whose two matrices LLVM decodes at one size and then resizes
/// without a look at what it got. Their opcodes are the upper half of a word.
struct ResizedMatrices {
  int generation;
  std::array<std::uint32_t, 2> opcodes;
  std::array<std::uint32_t, 2> scale_opcodes;  ///< Of two words that may come first.
};

constexpr auto resized_matrices = std::to_array<ResizedMatrices>({
    {9, {0xd3ad, 0xd3ae}, {0xd3ac, 0xd3ac}},
    {12, {0xcc33, 0xcc33}, {0xcc35, 0xcc3a}},
});

bool resizes_a_scalar(const Target& target, std::span<const std::uint32_t> words) {
  const auto* matrices =
      std::ranges::find(resized_matrices, target.generation, &ResizedMatrices::generation);
  if (matrices == resized_matrices.end()) return false;
  if (llvm::is_contained(matrices->scale_opcodes, words[0] >> 16)) words = words.subspan(2);
  if (!llvm::is_contained(matrices->opcodes, words[0] >> 16)) return false;
  constexpr std::uint32_t both_are_vector_registers = 1U << 8 | 1U << 17;
  return (words[1] & both_are_vector_registers) != both_are_vector_registers;
}

/// These barrier instructions take an inline constant only, and LLVM has no type for a literal.
bool names_a_barrier_by_literal(const Target& target, std::uint32_t word) {
  constexpr std::uint32_t sop1 = 0x17d;
  constexpr std::uint32_t literal = 0xff;
  constexpr std::array barrier_opcodes{0x4eU, 0x4fU, 0x50U, 0x51U, 0x52U, 0x57U};
  return target.generation == 12 && word >> 23 == sop1 && (word & 0xff) == literal &&
         llvm::is_contained(barrier_opcodes, word >> 8 & 0xff);
}

bool has_reserved_selector(llvm::StringRef opcode, std::uint32_t controls) {
  const SdwaSelectors selectors(controls);
  // A comparison has its scalar result in the place of the first two.
  return (!opcode.starts_with("V_CMP") &&
          (selectors.result == 7 || selectors.rest_of_result == 3)) ||
         llvm::is_contained(selectors.sources, 7U);
}

}  // namespace

bool is_unsafe_to_decode(const Target& target, std::span<const std::uint32_t> words) {
  return resizes_a_scalar(target, words) || names_a_barrier_by_literal(target, words[0]);
}

// LLVM takes the constant 255 of `v_fmaak_f16` and its kin for the sign that a literal follows. The
// hardware reads only the lower half of that word.
std::uint32_t safe_second_word(const Target& target, std::uint32_t first, std::uint32_t second) {
  const std::uint32_t multiply_by_constant = target.generation < 10 ? 0x24 : 0x37;
  const std::uint32_t add_constant = multiply_by_constant + 1;
  const bool has_half_constant = first >> 25 == multiply_by_constant || first >> 25 == add_constant;
  return has_half_constant && second == 0xff ? second | 1U << 16 : second;
}

bool is_unsafe_to_print(std::string_view opcode, const llvm::MCInst& instruction,
                        std::span<const std::uint32_t> words) {
  const llvm::StringRef name = opcode;
  if (name.contains("_sdwa")) return has_reserved_selector(name, words.back());
  // Resizing may leave no register at all.
  return name.contains("F8F6F4") && llvm::any_of(instruction, [](const llvm::MCOperand& operand) {
           return operand.isReg() && !operand.getReg().isValid();
         });
}

}  // namespace gfxocc::machine
