#include "read/save_temps.hpp"

#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "read/elf.hpp"
#include "support/ranking.hpp"

namespace gfxocc {
namespace {

namespace path = llvm::sys::path;

// What the driver, and for the last three the linker wrapper, adds to a name.
constexpr auto marks = std::to_array<llvm::StringRef>(
    {"-hip-amdgcn-", "-openmp-amdgcn-", "-host-x86_64-", "-host-aarch64-", "-host-powerpc64le-",
     "-openmp-x86_64-", "-openmp-aarch64-", ".amdgcn.gfx", ".openmp.image.", ".hip.image."});

enum Stage : std::uint8_t { output, host_object, bundle, linked, object, listing, other };

BuildFile split(llvm::StringRef name) {
  std::size_t at = llvm::StringRef::npos;
  for (const llvm::StringRef mark : marks) at = std::min(at, name.find(mark));
  // Some are named after `k`, some after `k.hip`.
  const llvm::StringRef stem = name.substr(0, at);
  return {.source = stem == "a.out" ? "" : stem.split('.').first.str(),
          .suffix = name.substr(at).str()};
}

std::string folder_of(const Place& place) {
  llvm::SmallString<128> file(place.file.view());
  std::ignore = llvm::sys::fs::make_absolute(file);
  path::remove_dots(file, /*remove_dot_dot=*/true);
  const std::string whole = file.str().str() + (place.member.empty() ? "" : "!" + place.member);
  return whole.substr(0, whole.size() - std::min(place.name().size(), whole.size()));
}

/// How many words follow an instruction that adds a literal to the PC, which the linker fills in:
/// s_add_u32, s_addc_u32 or s_add_nc_u64, onto its own source.
int linked_words_after(std::uint32_t word) {
  const unsigned opcode = word >> 23;
  if ((opcode != 0x100 && opcode != 0x104 && opcode != 0x153) ||
      (word >> 16 & 0x7f) != (word & 0xff))
    return 0;
  const unsigned operand = word >> 8 & 0xff;
  if (operand == 0xfe) return 2;
  return operand == 0xff ? 1 : 0;
}

std::size_t hash_of_code(const Bytes& code) {
  llvm::hash_code hash = code.size();
  for (std::uint64_t at = 0; at + 4 <= code.size(); at += 4) {
    const auto word = code.read<std::uint32_t>(at, "the code");
    hash = llvm::hash_combine(hash, word);
    at += std::uint64_t{4} * linked_words_after(word);
  }
  return hash;
}

}  // namespace

int stage_of(std::string_view file) {
  const std::string suffix = split(path::filename(file)).suffix;
  if (suffix.empty()) return output;
  const bool is_for_gpu = suffix.find("amdgcn") != std::string::npos;
  const llvm::StringRef extension = path::extension(suffix);
  if (extension == ".o" || extension == ".obj") return is_for_gpu ? object : host_object;
  if (!is_for_gpu) return other;
  if (extension == ".hipfb") return bundle;
  if (extension == ".out" || extension == ".img" || extension.empty()) return linked;
  return extension == ".s" ? listing : other;
}

void put_temporary_files_last(std::vector<PendingPart>& parts) {
  const auto stage = [](const PendingPart& part) { return stage_of(part.place.name()); };
  if (llvm::none_of(parts, stage)) return;
  sort_greatest_first(parts, [&](const PendingPart& part) { return -stage(part); });
  // The user's own list may hold folders.
  const auto files = llvm::make_filter_range(parts, std::mem_fn(&PendingPart::load));
  if (llvm::none_of(files, stage)) return;

  std::map<std::string, std::set<int>> stages;
  for (PendingPart& part : files) {
    BuildFile file = split(part.place.name());
    file.folder = folder_of(part.place);
    if (!file.suffix.empty()) stages[file.folder + file.source].insert(stage(part));
    part.place.build_file = std::make_shared<const BuildFile>(std::move(file));
  }
  for (PendingPart& part : files)
    if (const BuildFile& file = *part.place.build_file;
        !file.suffix.empty() && stages[file.folder + file.source].size() > 1)
      part.place.role = Role::found;
}

std::vector<KernelPrint> prints_of(const Contents& contents) {
  if (contents.kernels.empty()) return {};
  llvm::StringMap<Bytes> code;
  if (contents.code.elf.size() != 0) {
    const Elf elf(contents.code.elf);
    elf.for_each_defined_symbol(SymbolTable::exported, [&](const ElfSymbol& symbol) {
      if (symbol.type != llvm::ELF::STT_FUNC || elf.section_of(symbol) == nullptr) return;
      const Bytes rest = elf.bytes_from(symbol);
      code[symbol.name()] = rest.within(rest.view().substr(0, symbol.size));
    });
  }
  std::vector<KernelPrint> prints;
  for (const Kernel& kernel : contents.kernels) {
    const Range sizes = kernel.declared_workgroup_size.value_or(Range{});
    KernelPrint print{llvm::hash_combine(llvm::StringRef(kernel.name.view()),
                                         llvm::StringRef(kernel.target.view()),
                                         llvm::StringRef(kernel.target_features.view()),
                                         resources_of(kernel), sizes.min, sizes.max)};
    if (const auto found = code.find(kernel.entry_symbol()); found != code.end())
      print.code = hash_of_code(found->second);
    prints.push_back(print);
  }
  return prints;
}

KeptKernels::Kept* KeptKernels::original_of(const BuildFile& file, const KernelPrint& print) {
  // The output lies in the compiler's working folder, or below it.
  for (auto at = kept_.lower_bound({print.facts, file.folder});
       at != kept_.end() && at->first.first == print.facts &&
       at->first.second.starts_with(file.folder);
       ++at) {
    Kept& kept = at->second;
    const bool is_same_build =
        kept.file->suffix.empty() ||
        (kept.file->folder == file.folder &&
         (kept.file->source == file.source || kept.file->source.empty() || file.source.empty()));
    if (is_same_build && !kept.suffixes.contains(file.suffix) &&
        (!kept.code || !print.code || kept.code == print.code))
      return &kept;
  }
  return nullptr;
}

bool KeptKernels::add(const std::shared_ptr<const BuildFile>& file,
                      const std::vector<KernelPrint>& prints) {
  std::vector<Kept*> originals;
  originals.reserve(prints.size());
  for (const KernelPrint& print : prints)
    originals.push_back(file->suffix.empty() ? nullptr : original_of(*file, print));
  if (!llvm::is_contained(originals, nullptr)) {
    for (Kept* original : originals) original->suffixes.insert(file->suffix);
    return false;
  }
  for (const KernelPrint& print : prints)
    kept_.emplace(std::pair(print.facts, file->folder), Kept{file, print.code, {file->suffix}});
  return true;
}

}  // namespace gfxocc
