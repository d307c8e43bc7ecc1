#pragma once

#include <llvm/ADT/StringRef.h>

namespace gfxocc::machine {

/// Whether two printed instructions have one opcode. Versions of LLVM differ in how they print
/// operands, and in where they name the encoding.
inline bool have_same_opcode(llvm::StringRef left, llvm::StringRef right) {
  const auto mnemonic = [](llvm::StringRef text) {
    text = text.ltrim().take_until([](char letter) { return letter == ' ' || letter == '\t'; });
    if (!text.consume_back("_e32")) text.consume_back("_e64");
    return text;
  };
  return mnemonic(left) == mnemonic(right);
}

}  // namespace gfxocc::machine
