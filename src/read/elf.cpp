#include "read/elf.hpp"

#include <llvm/Object/ELF.h>

#include <map>

#include "support/input_error.hpp"

namespace gfxocc {
namespace {

namespace ELF = llvm::ELF;
using Types = llvm::object::ELF64LE;
using File = llvm::object::ELFFile<Types>;

File parse(const Bytes& bytes) { return require(File::create(bytes.view()), "the ELF header"); }
auto section_headers(const File& file) { return require(file.sections(), "the ELF section table"); }
auto segments(const File& file) {
  return require(file.program_headers(), "the ELF program headers");
}

Bytes contents(const Bytes& bytes, const Types::Shdr& section) {
  if (section.sh_type == ELF::SHT_NOBITS) return {};
  return bytes.slice(section.sh_offset, section.sh_size, "an ELF section");
}

Bytes contents(const Bytes& bytes, const Types::Phdr& segment) {
  return bytes.slice(segment.p_offset, segment.p_filesz, "an ELF segment");
}

/// From a load address to the end of its segment.
Bytes loaded_at(const Bytes& bytes, std::uint64_t address, std::string_view what) {
  for (const Types::Phdr& segment : segments(parse(bytes)))
    if (segment.p_type == ELF::PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
      return contents(bytes, segment).from(address - segment.p_vaddr, what);
  damaged(formatted("{} lies outside every ELF segment", what));
}

// AMD's notes are padded to four bytes from the start of their section, whatever its alignment.
void read_notes(const Bytes& bytes, std::vector<ElfNote>& notes) {
  constexpr std::uint64_t header_size = 12;
  for (std::uint64_t at = 0; at + header_size <= bytes.size();) {
    const std::uint64_t owner_size = bytes.read<std::uint32_t>(at, "an ELF note");
    const std::uint64_t data_size = bytes.read<std::uint32_t>(at + 4, "an ELF note");
    const std::uint64_t data_at = at + header_size + llvm::alignTo(owner_size, 4);
    const std::string_view owner = bytes.slice(at + header_size, owner_size, "an ELF note").view();
    notes.push_back({owner.substr(0, owner.find('\0')),
                     bytes.read<std::uint32_t>(at + 8, "an ELF note"),
                     bytes.slice(data_at, data_size, "an ELF note").view()});
    at = data_at + llvm::alignTo(data_size, 4);
  }
}

struct Symbols {
  Bytes entries;
  Bytes names;
};

// LLVM's own reader of the dynamic section follows a damaged file's offsets unchecked.
Symbols symbols_without_sections(const Bytes& bytes, const File& file) {
  constexpr std::string_view what = "the dynamic symbols";
  std::map<std::uint64_t, std::uint64_t> tags;
  for (const Types::Phdr& segment : segments(file)) {
    const Bytes entries = segment.p_type == ELF::PT_DYNAMIC ? contents(bytes, segment) : Bytes();
    for (std::uint64_t at = 0; at + sizeof(Types::Dyn) <= entries.size(); at += sizeof(Types::Dyn))
      tags.emplace(entries.read<std::uint64_t>(at, what),
                   entries.read<std::uint64_t>(at + 8, what));
  }
  if (!tags.contains(ELF::DT_SYMTAB) || !tags.contains(ELF::DT_STRTAB)) return {};

  const std::uint64_t start = tags[ELF::DT_SYMTAB];
  const Bytes entries = loaded_at(bytes, start, what);
  std::uint64_t size = entries.size();
  if (tags.contains(ELF::DT_HASH)) {
    size = loaded_at(bytes, tags[ELF::DT_HASH], what).read<std::uint32_t>(4, what) *
           sizeof(Types::Sym);
  } else {
    // Only that table states their number; without it they end where the next one starts.
    for (const std::uint64_t tag : {ELF::DT_GNU_HASH, ELF::DT_STRTAB, ELF::DT_VERSYM})
      if (tags[tag] > start) size = std::min(size, tags[tag] - start);
  }
  return {entries.slice(0, size, what), loaded_at(bytes, tags[ELF::DT_STRTAB], what)};
}

Symbols symbols_of(const Bytes& bytes, SymbolTable wanted) {
  const File file = parse(bytes);
  const auto sections = section_headers(file);
  if (sections.empty()) return symbols_without_sections(bytes, file);
  const unsigned preferred = wanted == SymbolTable::exported ? ELF::SHT_DYNSYM : ELF::SHT_SYMTAB;
  const Types::Shdr* table = nullptr;
  for (const Types::Shdr& section : sections)
    if (section.sh_type == preferred || (table == nullptr && (section.sh_type == ELF::SHT_DYNSYM ||
                                                              section.sh_type == ELF::SHT_SYMTAB)))
      table = &section;
  if (table == nullptr) return {};
  return {contents(bytes, *table),
          contents(bytes, *require(file.getSection(table->sh_link), "the string table"))};
}

ElfSymbol symbol_of(const Types::Sym& entry, std::string_view names) {
  return {names, entry.getType(), entry.st_shndx, entry.st_value, entry.st_size};
}

ElfRelocation relocation_of(const File& file, const Types::Shdr& table, const Types::Rel& entry,
                            std::int64_t addend) {
  const auto* symbols = require(file.getSection(table.sh_link), "the relocations' symbols");
  const auto* symbol = require(file.getRelocationSymbol(entry, symbols), "a relocation's symbol");
  return {table.sh_info, entry.r_offset, entry.getType(/*isMips64EL=*/false), addend,
          symbol != nullptr ? std::optional(symbol_of(*symbol, {})) : std::nullopt};
}

std::vector<Section> segments_as_sections(const Bytes& bytes, const File& file) {
  std::vector<Section> all;
  for (const Types::Phdr& segment : segments(file))
    if (segment.p_type == ELF::PT_LOAD)
      all.push_back({.bytes = contents(bytes, segment).view(),
                     .is_data = true,
                     .is_code = (segment.p_flags & ELF::PF_X) != 0,
                     .address = segment.p_vaddr});
  return all;
}

std::vector<Section> named_sections(const Bytes& bytes, const File& file) {
  const auto headers = section_headers(file);
  const auto quietly = [](const llvm::Twine&) { return llvm::Error::success(); };
  const llvm::StringRef names =
      require(file.getSectionStringTable(headers, quietly), "the section names");
  std::vector<Section> all;
  all.reserve(headers.size());
  for (const Types::Shdr& header : headers) {
    const bool is_code = (header.sh_flags & ELF::SHF_EXECINSTR) != 0;
    const bool is_loaded = (header.sh_flags & ELF::SHF_ALLOC) != 0;
    all.push_back({.name = require(file.getSectionName(header, names), "a section name"),
                   .bytes = contents(bytes, header).view(),
                   .is_data = header.sh_type == ELF::SHT_PROGBITS && is_loaded && !is_code,
                   .is_code = is_code,
                   .is_compressed = (header.sh_flags & ELF::SHF_COMPRESSED) != 0,
                   .address = file.getHeader().e_type == ELF::ET_REL ? 0 : header.sh_addr.value()});
  }
  return all;
}

}  // namespace

bool Elf::is_supported(const Bytes& bytes) { return bytes.starts_with("\177ELF\2\1"); }

Elf::Elf(Bytes bytes) : bytes_(std::move(bytes)) {
  const File file = parse(bytes_);
  has_section_table_ = !section_headers(file).empty();
  sections_ =
      has_section_table_ ? named_sections(bytes_, file) : segments_as_sections(bytes_, file);
}

unsigned Elf::os_abi() const { return parse(bytes_).getHeader().e_ident[ELF::EI_OSABI]; }
unsigned Elf::abi_version() const { return parse(bytes_).getHeader().e_ident[ELF::EI_ABIVERSION]; }
unsigned Elf::machine() const { return parse(bytes_).getHeader().e_machine; }
std::uint32_t Elf::flags() const { return parse(bytes_).getHeader().e_flags; }
bool Elf::is_relocatable() const { return parse(bytes_).getHeader().e_type == ELF::ET_REL; }

std::uint64_t Elf::extent() const {
  const File file = parse(bytes_);
  const auto sections = section_headers(file);
  std::uint64_t end = std::max<std::uint64_t>(
      sizeof(Types::Ehdr),
      sections.empty() ? 0 : file.getHeader().e_shoff + sections.size() * sizeof(Types::Shdr));
  for (const Types::Shdr& section : sections)
    if (const auto size = contents(bytes_, section).size())
      end = std::max(end, section.sh_offset + size);
  for (const Types::Phdr& segment : segments(file))
    end = std::max(end, segment.p_offset + contents(bytes_, segment).size());
  return end;
}

std::vector<ElfNote> Elf::notes() const {
  const File file = parse(bytes_);
  const auto sections = section_headers(file);
  std::vector<ElfNote> all;
  for (const Types::Shdr& section : sections)
    if (section.sh_type == ELF::SHT_NOTE) read_notes(contents(bytes_, section), all);
  if (!sections.empty()) return all;
  for (const Types::Phdr& segment : segments(file))
    if (segment.p_type == ELF::PT_NOTE) read_notes(contents(bytes_, segment), all);
  return all;
}

void Elf::for_each_defined_symbol(SymbolTable table,
                                  llvm::function_ref<void(const ElfSymbol&)> visit) const {
  const Symbols symbols = symbols_of(bytes_, table);
  const std::string_view names = symbols.names.view();
  const llvm::ArrayRef entries(reinterpret_cast<const Types::Sym*>(symbols.entries.view().data()),
                               symbols.entries.size() / sizeof(Types::Sym));
  for (const Types::Sym& entry : entries) {
    if (entry.isUndefined()) continue;
    if (entry.st_name >= names.size()) damaged("a symbol's name lies outside the string table");
    visit(symbol_of(entry, names.substr(entry.st_name)));
  }
}

void Elf::for_each_relocation(llvm::function_ref<bool(unsigned section)> is_wanted,
                              llvm::function_ref<void(const ElfRelocation&)> visit) const {
  const File file = parse(bytes_);
  for (const Types::Shdr& table : section_headers(file)) {
    if (table.sh_type != ELF::SHT_RELA && table.sh_type != ELF::SHT_REL) continue;
    const bool matters = is_relocatable()
                             ? table.sh_info < sections_.size() && is_wanted(table.sh_info)
                             : (table.sh_flags & ELF::SHF_ALLOC) != 0;
    if (matters && table.sh_type == ELF::SHT_RELA)
      for (const Types::Rela& entry : require(file.relas(table), "the relocations"))
        visit(relocation_of(file, table, entry, entry.r_addend));
    if (matters && table.sh_type == ELF::SHT_REL)
      for (const Types::Rel& entry : require(file.rels(table), "the relocations"))
        visit(relocation_of(file, table, entry, 0));
  }
}

const Section* Elf::section_of(const ElfSymbol& symbol) const {
  std::span<const Section> candidates = sections_;
  if (has_section_table_) {
    if (symbol.section >= sections_.size()) return nullptr;
    candidates = candidates.subspan(symbol.section, 1);
  }
  for (const Section& section : candidates)
    if (symbol.value - section.address < section.bytes.size()) return &section;
  return nullptr;
}

Bytes Elf::bytes_from(const ElfSymbol& symbol) const {
  const Section* section = section_of(symbol);
  if (section == nullptr) damaged(formatted("{} lies in no section", symbol.name()));
  return Bytes::borrow(section->bytes.substr(symbol.value - section->address));
}

}  // namespace gfxocc
