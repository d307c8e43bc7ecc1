#include "read/objects/target_id.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>

#include "support/format.hpp"

namespace gfxocc {
namespace {

namespace ELF = llvm::ELF;

Text features_of(const Elf& elf) {
  const bool is_hsa = elf.os_abi() == ELF::ELFOSABI_AMDGPU_HSA;
  if (is_hsa && elf.abi_version() == ELF::ELFABIVERSION_AMDGPU_HSA_V2) return {};
  const bool has_any = is_hsa && elf.abi_version() >= ELF::ELFABIVERSION_AMDGPU_HSA_V4;
  const std::uint32_t flags = elf.flags();
  std::vector<llvm::StringRef> features;
  if (has_any) {
    const unsigned sramecc = flags & ELF::EF_AMDGPU_FEATURE_SRAMECC_V4;
    const unsigned xnack = flags & ELF::EF_AMDGPU_FEATURE_XNACK_V4;
    if (sramecc == ELF::EF_AMDGPU_FEATURE_SRAMECC_ON_V4) features.emplace_back("sramecc+");
    if (sramecc == ELF::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4) features.emplace_back("sramecc-");
    if (xnack == ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4) features.emplace_back("xnack+");
    if (xnack == ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4) features.emplace_back("xnack-");
  } else {
    if ((flags & ELF::EF_AMDGPU_FEATURE_SRAMECC_V3) != 0) features.emplace_back("sramecc+");
    if ((flags & ELF::EF_AMDGPU_FEATURE_XNACK_V3) != 0) features.emplace_back("xnack+");
  }
  return llvm::join(features, ":");
}

/// The oldest code objects name their target only in a note.
std::string name_in_isa_note(const Elf& elf) {
  for (const ElfNote& note : elf.notes()) {
    if (note.owner != "AMD" || note.type != ELF::NT_AMD_HSA_ISA_VERSION) continue;
    const Bytes version = Bytes::borrow(note.data);
    const auto field = [&](int at) { return version.read<std::uint32_t>(at, "the ISA note"); };
    return name_of_isa_version(field(4), field(8), field(12));
  }
  return {};
}

std::optional<int> newest_version(llvm::StringRef comment, llvm::StringRef marker) {
  std::optional<int> newest;
  for (llvm::StringRef version : llvm::drop_begin(llvm::split(comment, marker)))
    if (int major = 0; !version.consumeInteger(10, major))
      newest = std::max(newest, std::optional(major));
  return newest;
}

}  // namespace

Kernel TargetId::new_kernel() const {
  Kernel kernel;
  kernel.target = name;
  kernel.target_features = features;
  kernel.compiled_for = known;
  kernel.producer = producer;
  if (known != nullptr && known->architecture->agprs == AgprFile::none) kernel.agprs = 0;
  return kernel;
}

std::string name_of_isa_version(std::uint32_t major, std::uint32_t minor, std::uint32_t stepping) {
  // An odd stepping of the first gfx9 chips is the even one with XNACK.
  if (major == 9 && (stepping < 8 || stepping == 13)) stepping &= ~1U;
  if (major == 8 && minor == 0 && stepping == 0) stepping = 2;
  if (major == 8 && stepping == 4) stepping = 3;
  return formatted("gfx{}{}{:x}", major, minor, stepping);
}

TargetId parse_target_id(std::string_view text) {
  llvm::StringRef rest = text;
  const std::size_t features_at = rest.find_first_of(":+");
  llvm::StringRef name = rest.take_front(features_at);
  if (const std::size_t gfx = name.rfind("-gfx"); gfx != llvm::StringRef::npos)
    name = name.drop_front(gfx + 1);
  else if (name.contains("--"))
    name = name.rsplit("--").second;
  rest = rest.substr(features_at);

  std::vector<llvm::StringRef> old_style;
  if (rest.contains("+sram-ecc")) old_style.emplace_back("sramecc+");
  if (rest.contains("+xnack")) old_style.emplace_back("xnack+");
  const Target* known = find_target(name);
  return {.name = known != nullptr ? Text(known->name) : Text(name.str()),
          .features = rest.consume_front(":") ? rest.str() : llvm::join(old_style, ":"),
          .known = known};
}

TargetId target_id_of(const Device& device) {
  return {.name = device.target->name, .features = device.features, .known = device.target};
}

TargetId target_id_of(const Elf& elf, std::string_view stated) {
  const unsigned machine = elf.flags() & ELF::EF_AMDGPU_MACH;
  TargetId id{.known = find_target_by_elf_machine(machine)};
  if (id.known != nullptr) {
    id.name = id.known->name;
  } else {
    id = parse_target_id(stated.empty() ? name_in_isa_note(elf) : std::string(stated));
    // A number that is new to us belongs to a new chip, whatever the metadata calls it.
    const bool is_new_chip = machine >= ELF::EF_AMDGPU_MACH_AMDGCN_FIRST;
    if (id.name.view().empty() || (is_new_chip && id.known != nullptr))
      id = {.name = formatted("unknown-{:#04x}", machine)};
  }
  id.features = features_of(elf);
  for (const Section& section : elf.sections())
    if (section.name == ".comment") id.producer = producer_in(section.bytes);
  return id;
}

std::optional<int> producer_in(std::string_view comment) {
  const std::optional<int> compiler = newest_version(comment, "clang version ");
  return compiler ? compiler : linker_in(comment);
}

std::optional<int> linker_in(std::string_view comment) { return newest_version(comment, "LLD "); }

}  // namespace gfxocc
