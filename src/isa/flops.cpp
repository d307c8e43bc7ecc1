#include "isa/flops.hpp"

#include <llvm/ADT/StringRef.h>

#include "isa/names.hpp"

namespace gfxocc::machine {
namespace {

/// Each element of the result is a sum of as many products as the last number of the shape says, as
/// in `V_MFMA_F32_16X16X4F16`.
int matrix_flops(const Operation& operation, int generation) {
  const llvm::StringRef name = operation.opcode->name;
  const std::size_t shape = name.find('X');
  llvm::StringRef rest = name.substr(name.find('X', shape + 1)).substr(1);
  int depth = 0;
  if (shape == llvm::StringRef::npos || rest.consumeInteger(10, depth)) return 0;
  const llvm::StringRef result = name.take_front(shape);
  const int halves = 2 * operation.operand(0).registers.count;
  const bool is_packed = generation >= 12 && result.contains("F16_");
  return 2 * depth * halves / (result.contains("F64") ? 4 : (is_packed ? 1 : 2));
}

/// `name` has no `V_` before it.
int vector_flops(llvm::StringRef name) {
  if (int products = 0; name.consume_front("DOT") && !name.consumeInteger(10, products))
    return 2 * products;
  const int lanes = name.consume_front("PK_") ? 2 : 1;
  if (!has(name, {"_F16", "_F32", "_F64", "_BF16"})) return 0;
  if (starts(name, {"FMA", "MAD", "MAC"})) return 2 * lanes;
  return starts(name, {"ADD_", "SUB", "MUL_"}) ? lanes : 0;
}

}  // namespace

int flops_per_lane(const Operation& operation, int generation) {
  if (operation.unit() == ExecutionUnit::matrix) return matrix_flops(operation, generation);
  llvm::StringRef name = operation.opcode->name;
  if (operation.unit() != ExecutionUnit::valu || !name.consume_front("V_")) return 0;
  if (!name.consume_front("DUAL_")) return vector_flops(name);
  const auto [first, second] = name.split("_X_");
  return vector_flops(first) + vector_flops(second);
}

}  // namespace gfxocc::machine
