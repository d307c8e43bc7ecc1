// An MFMA takes 2, 4, 8 or 16 passes of 4 cycles, which follow from its shape. A test holds every
// opcode to LLVM's scheduling model. For WMMA that model is wrong, and the figures are those of
// ROCm/amd_matrix_instruction_calculator.
#include "isa/matrix_cycles.hpp"

#include <llvm/ADT/StringRef.h>

#include "isa/names.hpp"

namespace gfxocc::machine {
namespace {

constexpr int cycles_per_pass = 4;

struct Shape {
  int rows = 0;
  int depth = 0;
  llvm::StringRef inputs;  ///< The rest of the name, which starts with their type.
};

/// From a name such as `V_MFMA_F32_16X16X4F16_vi`.
std::optional<Shape> shape_of(llvm::StringRef name) {
  llvm::StringRef rest = name.substr(name.rfind('_', name.find('X')) + 1);
  Shape shape;
  int columns = 0;
  if (rest.consumeInteger(10, shape.rows) || !rest.consume_front("X") ||
      rest.consumeInteger(10, columns) || !rest.consume_front("X") ||
      rest.consumeInteger(10, shape.depth))
    return std::nullopt;
  shape.inputs = rest.ltrim('_');
  return shape;
}

int mfma_passes(const Shape& shape, const Target& target) {
  if (shape.inputs.starts_with("F64")) {
    if (shape.rows == 4) return 4;
    return target.architecture == &architectures::cdna4 ? 16 : 8;
  }
  const int passes = shape.rows / 2;
  // The disassembler names the operands' formats in the opcode, from `cbsz` and `blgp`.
  if (shape.inputs.starts_with("F8F6F4")) return shape.inputs.contains("_f8") ? passes : passes / 2;
  // From gfx940 on, the forms with one block of inputs narrower than FP32 take half as long.
  const bool is_halved = shape.rows > 4 && shape.inputs.contains("_gfx940") &&
                         (shape.depth >= 8 || shape.inputs.starts_with("XF32"));
  return is_halved ? passes / 2 : passes;
}

std::optional<int> wmma_cycles(const Shape& shape, const Target& target) {
  if (target.has(traits::provisional) || target.architecture == &architectures::gfx125)
    return std::nullopt;
  if (target.generation == 11) return shape.inputs.starts_with("IU4") ? 16 : 32;
  return starts(shape.inputs, {"F16", "BF16"}) ? 16 : 8;
}

}  // namespace

std::optional<int> matrix_cycles(const Operation& operation, const Target& target) {
  const std::string_view name = operation.opcode->name;
  if (has(name, {"_LD_SCALE"})) return 0;  // It is a prefix of the next instruction.
  const std::optional<Shape> shape = shape_of(name);
  if (!shape) return std::nullopt;
  if (target.generation >= 11) return wmma_cycles(*shape, target);
  return cycles_per_pass * mfma_passes(*shape, target);
}

}  // namespace gfxocc::machine
