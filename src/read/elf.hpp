// What the readers need of a 64-bit little-endian ELF file, without LLVM's templates.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"

namespace gfxocc {

struct Section {
  std::string_view name;  ///< Empty for a segment.
  std::string_view bytes;
  bool is_data = false;  ///< Loaded, initialised and not executable.
  bool is_code = false;
  bool is_compressed = false;
  std::uint64_t address = 0;  ///< The value of a symbol at its first byte.
};

struct ElfNote {
  std::string_view owner;
  std::uint32_t type;
  std::string_view data;
};

struct ElfSymbol {
  std::string_view names;  ///< The string table, from this symbol's name on.
  unsigned type;
  unsigned section;
  std::uint64_t value;
  std::uint64_t size;

  /// Found on demand: a library's names are tens of megabytes, and half of them are of no interest.
  [[nodiscard]] std::string_view name() const { return names.substr(0, names.find('\0')); }
};

struct ElfRelocation {
  unsigned section;  ///< The one that it changes, in a relocatable file.
  std::uint64_t offset;
  unsigned type;
  std::int64_t addend;
  std::optional<ElfSymbol> symbol;  ///< Without its name; in section 0 if it is not defined.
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
  [[nodiscard]] bool is_relocatable() const;
  /// Where the file ends, which other bytes may follow.
  [[nodiscard]] std::uint64_t extent() const;

  /// The sections, or the loaded segments of a file stripped of them.
  [[nodiscard]] std::span<const Section> sections() const { return sections_; }
  [[nodiscard]] std::vector<ElfNote> notes() const;
  void for_each_defined_symbol(SymbolTable table,
                               llvm::function_ref<void(const ElfSymbol&)> visit) const;
  /// Of a relocatable file, those of the sections that are wanted; of a linked one, the loader's.
  void for_each_relocation(llvm::function_ref<bool(unsigned section)> is_wanted,
                           llvm::function_ref<void(const ElfRelocation&)> visit) const;
  /// Null unless the symbol points at some section's contents.
  [[nodiscard]] const Section* section_of(const ElfSymbol& symbol) const;
  /// From the symbol to the end of its section. They live as long as the file's.
  [[nodiscard]] Bytes bytes_from(const ElfSymbol& symbol) const;

 private:
  Bytes bytes_;
  bool has_section_table_ = false;
  std::vector<Section> sections_;
};

}  // namespace gfxocc
