// A code object's functions, in one address space. Every section of a relocatable object starts at
// 0, so there the section's index goes into the upper half of an address.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/elf.hpp"
#include "support/hashed.hpp"

namespace gfxocc::machine {

using Address = std::uint64_t;

struct FunctionSymbol {
  std::string_view name;
  Address address = 0;
  std::string_view code;
  std::optional<std::uint32_t> launch_settings;  ///< A kernel's `COMPUTE_PGM_RSRC2`.
};

struct Relocation {
  std::optional<Address> symbol;  ///< With the addend; absent if the symbol is not defined here.
  bool is_table_entry = false;    ///< It fills a slot of the GOT, or leads to one.
};

class CodeObject {
 public:
  /// Throws InputError.
  explicit CodeObject(const Bytes& elf);
  CodeObject(const CodeObject&) = delete;
  CodeObject& operator=(const CodeObject&) = delete;

  [[nodiscard]] const FunctionSymbol* function_named(std::string_view name) const;
  [[nodiscard]] const FunctionSymbol* function_at(Address address) const;
  /// The code from here up to the next symbol; empty if a symbol covers it, or if it is no code.
  [[nodiscard]] std::string_view unnamed_code_at(Address address) const;
  [[nodiscard]] const Relocation* relocation_at(Address address) const;

  [[nodiscard]] Address address_of(std::uint64_t section, std::uint64_t value) const {
    return is_relocatable_ ? section << 32 | value : value;
  }
  /// The address that a disassembler prints.
  [[nodiscard]] std::uint64_t printed(Address address) const {
    return is_relocatable_ ? static_cast<std::uint32_t>(address) : address;
  }

  [[nodiscard]] const Elf& elf() const { return elf_; }

 private:
  void read_functions();
  void read_relocations();

  Elf elf_;
  bool is_relocatable_ = false;
  std::vector<FunctionSymbol> functions_;  ///< By address.
  llvm::DenseMap<llvm::CachedHashStringRef, const FunctionSymbol*> by_name_;
  std::unordered_map<Address, Relocation> relocations_;
};

}  // namespace gfxocc::machine
