#pragma once

#include <map>

#include "flow/function.hpp"

namespace gfxocc::machine {

/// The functions of one code object, in one wave size. Kernels share their callees, so those are
/// kept; a kernel is its caller's to keep.
class Program {
 public:
  Program(const CodeObject& object, const Target& target, int wave_size)
      : object_(object), decoder_(Decoder::borrow(target, wave_size)) {}

  DecodedFunction decode(const FunctionSymbol& symbol) {
    return decode_function(symbol, object_, *decoder_);
  }

  /// The function that an instruction calls or jumps to; null if that is not known. One whose
  /// symbol was stripped is named by its address.
  const DecodedFunction* callee_of(const DecodedFunction& caller, const Instruction& call);

  Decoder& decoder() { return *decoder_; }

 private:
  struct Callee {
    std::string name;
    FunctionSymbol unnamed;
    std::optional<DecodedFunction> function;
  };

  const CodeObject& object_;
  std::shared_ptr<Decoder> decoder_;
  std::map<Address, Callee> callees_;
};

}  // namespace gfxocc::machine
