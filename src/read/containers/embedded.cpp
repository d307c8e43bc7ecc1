#include <llvm/ADT/StringRef.h>
#include <llvm/BinaryFormat/ELF.h>

#include "read/containers/containers.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

constexpr llvm::StringLiteral elf_magic = "\177ELF\2\1\1";

/// The size of the GPU code with which `bytes` start. Any data can hold a magic number by chance
/// or as a constant, so what does not parse is no error.
std::optional<std::uint64_t> size_if_genuine(const Bytes& bytes) {
  try {
    if (Elf::is_supported(bytes)) {
      const Elf elf(bytes);
      return elf.machine() == llvm::ELF::EM_AMDGPU ? std::optional(elf.extent()) : std::nullopt;
    }
    const Bytes bundle = bytes.slice(0, compressed_bundle_size(bytes), "a bundle");
    const llvm::StringRef start = llvm::StringRef(bundle.view()).substr(20, 16);
    if (start.contains("\x28\xb5\x2f\xfd") || start.contains("\x78\x9c")) return bundle.size();
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

void open_embedded(const Part& part, Contents& contents) {
  const std::string_view all = part.bytes.view();
  std::size_t next_elf = all.find(elf_magic);
  std::size_t next_bundle = all.find(compressed_bundle_magic);
  for (std::size_t at = 0; (at = std::min(next_elf, next_bundle)) != std::string_view::npos;) {
    const std::optional<std::uint64_t> size = size_if_genuine(part.bytes.from(at, "embedded code"));
    if (size) {
      Place place = part.place.inside("", Role::promised);
      place.member += formatted("+{:#x}", at);
      contents.add(std::move(place), part.bytes.slice(at, *size, "embedded code"));
    }
    at += size.value_or(1);
    if (next_elf < at) next_elf = all.find(elf_magic, at);
    if (next_bundle < at) next_bundle = all.find(compressed_bundle_magic, at);
  }
}

}  // namespace gfxocc
