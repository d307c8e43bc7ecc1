// What the readers need of a 64-bit little-endian ELF file, without LLVM's templates.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"

namespace gfxocc {

struct Section {
  std::string_view name;  ///< Empty for a segment.
  std::string_view bytes;
  bool is_data = false;  ///< Loaded, initialised and not executable.
};

struct ElfNote {
  std::string_view owner;
  std::uint32_t type;
  std::string_view data;
};

struct ElfSymbol {
  std::string_view name;
  unsigned type;
  unsigned section;
  std::uint64_t value;
};

enum class SymbolTable {
  exported,  ///< The dynamic symbols, which are fewer; all, if the file has no such table.
  all,
};

class Elf {
 public:
  /// Whether the header is that of a file that this class reads.
  static bool is_supported(const Bytes& bytes);

  /// Throws InputError, like all that follows, if the file is damaged.
  explicit Elf(Bytes bytes);

  [[nodiscard]] const Bytes& bytes() const { return bytes_; }
  [[nodiscard]] unsigned os_abi() const;
  [[nodiscard]] unsigned abi_version() const;
  [[nodiscard]] unsigned machine() const;
  [[nodiscard]] std::uint32_t flags() const;
  /// Where the file ends, which other bytes may follow.
  [[nodiscard]] std::uint64_t extent() const;

  /// The sections, or the loaded segments of a file stripped of them.
  [[nodiscard]] std::vector<Section> sections() const;
  [[nodiscard]] std::vector<ElfNote> notes() const;
  void for_each_defined_symbol(SymbolTable table,
                               llvm::function_ref<void(const ElfSymbol&)> visit) const;
  [[nodiscard]] Bytes bytes_at(const ElfSymbol& symbol, std::uint64_t size) const;

 private:
  Bytes bytes_;
};

}  // namespace gfxocc
