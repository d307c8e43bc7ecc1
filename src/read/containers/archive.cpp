// Static libraries, also thin ones, whose members are paths; and Debian's packages.
#include <llvm/ADT/bit.h>
#include <llvm/Object/Archive.h>

#include "read/containers/containers.hpp"
#include "read/containers/stream.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

PendingPart thin_member(const Place& archive, const std::string& name) {
  // Its file tree is not passed on, so thin archives cannot refer to each other in a circle.
  return {archive.inside(name, Role::found),
          [tree = archive.tree, path = archive.beside(name)](Place&) {
            const std::optional<Bytes> bytes = tree ? tree->open(path) : std::nullopt;
            if (!bytes)
              fail("the thin archive refers to {}, which is missing; scan it where it was built",
                   path);
            return *bytes;
          }};
}

/// An archive has no mark of its end, but its index of symbols gives the offsets of members.
void require_indexed_members(const llvm::object::Archive& archive) {
  using llvm::object::Archive;
  constexpr std::string_view what = "the archive's index";
  if (!archive.hasSymbolTable() || archive.kind() != Archive::K_GNU) return;
  const Bytes index = Bytes::borrow(archive.getSymbolTable());
  const auto number = [&](std::uint64_t at) {
    return llvm::byteswap(index.read<std::uint32_t>(4 * at, what));
  };
  if (const std::uint32_t count = number(0); count > 0 && number(count) >= archive.getData().size())
    damaged("the archive ends before a member that its index lists");
}

}  // namespace

void open_archive(const Part& part, Contents& contents) {
  using llvm::object::Archive;
  const auto archive =
      require(Archive::create(llvm::MemoryBufferRef(part.bytes.view(), "")), "the archive");
  bool is_package = llvm::StringRef(part.place.name()).ends_with_insensitive(".deb");
  bool has_package_files = false;
  llvm::Error error = llvm::Error::success();
  for (const Archive::Child& child : archive->children(error)) {
    const std::string name = require(child.getName(), "a member's name").str();
    is_package |= name == "debian-binary";
    has_package_files |= name.starts_with("data.tar");
    if (archive->isThin()) {
      contents.parts.push_back(thin_member(part.place, name));
      continue;
    }
    const std::uint64_t size = require(child.getSize(), "a member's size");
    const Bytes rest = part.bytes.from(child.getDataOffset(), name);
    if (size > rest.size() && (is_compressed(rest) || is_tar(rest))) {
      // A package that is cut: its own reader gives the files before the cut, and the error.
      contents.add(part.place.inside(name, Role::found), rest);
      break;
    }
    contents.add(part.place.inside(name, Role::found),
                 part.bytes.slice(child.getDataOffset(), size, name));
  }
  require(std::move(error), "the archive");
  if (is_package && !has_package_files) damaged("the package ends before its files");
  require_indexed_members(*archive);
}

}  // namespace gfxocc
