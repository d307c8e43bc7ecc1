#include "isa/code_object.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/BinaryFormat/ELF.h>

#include <algorithm>

#include "read/objects/descriptor.hpp"

namespace gfxocc::machine {
namespace {

// The kernel descriptor and the `amd_kernel_code_t` of code object v2 agree on both.
constexpr std::uint64_t entry_offset_at = 16;
constexpr std::uint64_t launch_settings_at = 52;

bool is_function(const ElfSymbol& symbol) {
  return symbol.type == llvm::ELF::STT_FUNC || symbol.type == llvm::ELF::STT_AMDGPU_HSA_KERNEL;
}

std::uint32_t launch_settings_of(const Bytes& descriptor) {
  return descriptor.read<std::uint32_t>(launch_settings_at, "a kernel descriptor");
}

}  // namespace

CodeObject::CodeObject(const Bytes& elf) : elf_(elf), is_relocatable_(elf_.is_relocatable()) {
  read_functions();
  read_relocations();
}

void CodeObject::read_functions() {
  struct Symbol {
    ElfSymbol entry;
    Address address;
    std::size_t number;  ///< Keeps the order of symbols that share an address.
  };
  std::vector<Symbol> symbols;
  llvm::DenseMap<llvm::CachedHashStringRef, std::uint32_t> settings;
  elf_.for_each_defined_symbol(SymbolTable::all, [&](const ElfSymbol& symbol) {
    const Section* section = elf_.section_of(symbol);
    if (section == nullptr) return;
    if (section->is_code || is_function(symbol))
      symbols.push_back({symbol, address_of(symbol.section, symbol.value), symbols.size()});
    if (is_function(symbol)) return;
    if (llvm::StringRef entry = symbol.name(); entry.consume_back(descriptor_suffix))
      settings[hashed(entry)] = launch_settings_of(elf_.bytes_from(symbol));
  });
  // Hand-written kernels may give their symbol neither a type nor a size.
  std::erase_if(symbols, [&](const Symbol& symbol) {
    return !is_function(symbol.entry) && !settings.contains(hashed(symbol.entry.name()));
  });
  std::ranges::sort(symbols, {},
                    [](const Symbol& symbol) { return std::pair(symbol.address, symbol.number); });

  functions_.reserve(symbols.size());
  by_name_.reserve(symbols.size());
  for (const auto& [entry, address, number] : symbols) {
    const auto next = std::ranges::upper_bound(symbols, address, {}, &Symbol::address);
    const std::uint64_t gap = next == symbols.end() ? UINT64_MAX : next->address - address;
    const Bytes rest = elf_.bytes_from(entry);
    FunctionSymbol& function = functions_.emplace_back(FunctionSymbol{
        entry.name(), address, rest.view().substr(0, entry.size != 0 ? entry.size : gap)});
    const llvm::CachedHashStringRef name = hashed(function.name);
    by_name_.try_emplace(name, &function);
    if (entry.type == llvm::ELF::STT_AMDGPU_HSA_KERNEL) {
      const auto header =
          std::min<std::uint64_t>(rest.read<std::uint64_t>(entry_offset_at, "a kernel"),
                                  std::min<std::uint64_t>(gap, function.code.size()));
      function.address += header;
      function.code.remove_prefix(header);
      function.launch_settings = launch_settings_of(rest);
    } else if (const auto found = settings.find(name); found != settings.end()) {
      function.launch_settings = found->second;
    }
  }
}

void CodeObject::read_relocations() {
  const std::span<const Section> sections = elf_.sections();
  const auto addresses = std::ranges::find(sections, ".got", &Section::name);
  const auto is_code = [&](unsigned section) { return sections[section].is_code; };
  elf_.for_each_relocation(is_code, [&](const ElfRelocation& entry) {
    Relocation& relocation = relocations_[address_of(entry.section, entry.offset)];
    relocation.is_table_entry = entry.type == llvm::ELF::R_AMDGPU_GOTPCREL32_LO ||
                                (addresses != sections.end() &&
                                 entry.offset - addresses->address < addresses->bytes.size());
    if (!entry.symbol)
      relocation.symbol = entry.addend;
    else if (entry.symbol->section != llvm::ELF::SHN_UNDEF)
      relocation.symbol = address_of(entry.symbol->section, entry.symbol->value) + entry.addend;
  });
}

const FunctionSymbol* CodeObject::function_named(std::string_view name) const {
  return by_name_.lookup(hashed(name));
}

const FunctionSymbol* CodeObject::function_at(Address address) const {
  const auto found = std::ranges::lower_bound(functions_, address, {}, &FunctionSymbol::address);
  return found != functions_.end() && found->address == address ? &*found : nullptr;
}

std::string_view CodeObject::unnamed_code_at(Address address) const {
  const auto next = std::ranges::upper_bound(functions_, address, {}, &FunctionSymbol::address);
  if (next != functions_.begin() &&
      address - std::prev(next)->address < std::prev(next)->code.size())
    return {};
  for (const auto [index, section] : llvm::enumerate(elf_.sections()))
    if (const Address offset = address - address_of(index, section.address);
        section.is_code && offset < section.bytes.size())
      return section.bytes.substr(offset,
                                  next != functions_.end() ? next->address - address : SIZE_MAX);
  return {};
}

const Relocation* CodeObject::relocation_at(Address address) const {
  const auto found = relocations_.find(address);
  return found == relocations_.end() ? nullptr : &found->second;
}

}  // namespace gfxocc::machine
