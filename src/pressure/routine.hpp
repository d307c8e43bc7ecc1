// One function, decoded, with the addresses that its jumps, calls and scratch accesses lead to.
#pragma once

#include <optional>
#include <vector>

#include "pressure/decoder.hpp"
#include "pressure/image.hpp"

namespace gfxocc::pressure {

struct Instruction {
  const Operation* operation = nullptr;
  Address address = 0;
  /// Of a jump or call, its target. Of a memory access, the value of its scalar base.
  std::optional<Address> target;
};

struct Routine {
  const Function* function = nullptr;
  std::vector<Instruction> instructions;
  std::vector<Address> computed_addresses;  ///< All that were derived from the program counter.

  /// The instruction that starts at `address`.
  [[nodiscard]] std::optional<std::size_t> index_of(std::optional<Address> address) const;

  [[nodiscard]] std::string_view code_of(const Instruction& instruction) const {
    return function->code.substr(instruction.address - function->address);
  }
};

Routine decode_routine(const Function& function, const Image& image, Decoder& decoder);

}  // namespace gfxocc::pressure
