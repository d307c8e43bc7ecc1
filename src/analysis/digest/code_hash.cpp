// Code names its callees and its data by their distance, which changes whenever a neighbour grows.
// So those distances are left out of the hash:
//
//     s_getpc_b64 s[4:5]
//     s_add_u32   s4, s4, 0x1a40      only the first word of these two counts
//     s_addc_u32  s5, s5, 0
#include "analysis/digest/code_hash.hpp"

#include <llvm/Support/xxhash.h>

#include "isa/word_scan.hpp"

namespace gfxocc::machine {
namespace {

std::uint64_t hash_function(const DecodedFunction& function) {
  std::string bytes;
  RegisterSet awaits_distance;
  for (const Instruction& each : function.instructions) {
    const Operation& operation = *each.operation;
    std::string_view code = function.code_of(each).substr(0, operation.size);
    if (operation.kind() == OpcodeClass::get_pc) {
      awaits_distance.add(operation.result());
    } else if (operation.flow == Flow::call && operation.distance) {
      code.remove_prefix(2);
    } else if (awaits_distance.overlaps(operation.result())) {
      // gfx12 first extends the counter's sign, which takes no literal.
      if (operation.size > 4 || operation.meaning().adds())
        awaits_distance.remove(operation.result());
      code = code.substr(0, 4);
    }
    bytes += code;
  }
  return llvm::xxh3_64bits(bytes);
}

}  // namespace

std::uint64_t hash_code(KernelCode& code) {
  if (!may_name_distances(*code.kernel.compiled_for, code.symbol.code))
    return llvm::xxh3_64bits(code.symbol.code);
  std::uint64_t hash = hash_function(code.function());
  for (const ReachedFunction& callee : llvm::drop_begin(code.calls().functions))
    hash = (hash * 31) + hash_function(*callee.function);
  return hash;
}

}  // namespace gfxocc::machine
