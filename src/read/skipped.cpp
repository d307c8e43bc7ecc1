#include "read/skipped.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include "read/containers/containers.hpp"
#include "read/containers/stream.hpp"
#include "read/formats.hpp"
#include "read/refusals.hpp"
#include "read/save_temps.hpp"

namespace gfxocc {
namespace {

bool has_extension(std::string_view path, std::initializer_list<llvm::StringRef> extensions) {
  const std::string file = llvm::sys::path::filename(path).lower();
  llvm::StringRef name = without_compression_suffix(file);
  if (name.starts_with("._")) return false;  // macOS keeps a file's attributes in these.
  if (const llvm::StringRef bare = name.rtrim(".0123456789"); bare.ends_with(".so")) name = bare;
  return llvm::is_contained(extensions, llvm::sys::path::extension(name));
}

bool is_named_as_archive(std::string_view path) {
  return has_extension(path, {".tar", ".tgz", ".txz", ".tbz", ".tbz2", ".tzst", ".cpio", ".zip",
                              ".whl", ".conda", ".deb", ".ddeb", ".udeb", ".rpm"});
}

}  // namespace

bool is_named_as_gpu_code(std::string_view path) {
  return has_extension(path, {".hsaco", ".co", ".hipfb", ".kpack", ".aks2", ".vmfb"});
}

bool is_named_as_finished_code(std::string_view path) {
  return is_named_as_gpu_code(path) || has_extension(path, {".so", ".dll"});
}

bool is_named_as_object(std::string_view path) {
  return has_extension(path, {".o", ".obj"}) && stage_of(path) == 0;
}

bool is_named_as_binary(std::string_view path) {
  return is_named_as_finished_code(path) || is_named_as_archive(path) ||
         has_extension(path, {".o", ".obj", ".a", ".lib", ".amdgcn"}) ||
         (stage_of(path) != 0 && has_extension(path, {".s", ".out", ".img"}));
}

std::optional<std::string> why_not_code(std::string_view path, const Bytes& start) {
  constexpr std::size_t elf_header_size = 64;
  constexpr std::size_t longest_stream_magic = 10;  // That of bzip2.
  constexpr std::string_view again = "; build or copy it again";
  const llvm::StringRef bytes = start.view().substr(0, telling_size);
  const bool is_binary = is_named_as_binary(path);
  if (is_binary && bytes.empty()) return std::string(refusals::empty);
  if (is_binary && bytes.starts_with(git_lfs_magic)) return std::string(refusals::git_lfs);
  if (is_binary && bytes.ltrim('\0').empty())
    return formatted("it starts with nothing but zeros{}", again);

  // A few bytes are a magic number only if the name agrees.
  const auto is_cut = [&](llvm::StringRef magic) {
    return (magic.starts_with(bytes) || bytes.starts_with(magic)) &&
           (is_binary || bytes.size() >= 4);
  };
  if (is_named_as_archive(path) && bytes.starts_with("PK\5\6"))
    return formatted("it is an archive without members{}", again);
  constexpr auto magics = std::to_array<llvm::StringRef>(
      {"\177ELF", bundle_magic, "!<arch>\n", "!<thin>\n", "PK\3\4", "BC\xc0\xde"});
  const bool is_cut_stream =
      is_binary && without_compression_suffix(path) != path && bytes.size() < longest_stream_magic;
  if (bytes.size() < elf_header_size &&
      (llvm::any_of(magics, is_cut) || is_cut_stream || (is_binary && bytes.contains('\0'))))
    return formatted("it is truncated, and ends after {} bytes{}", bytes.size(), again);

  const bool is_gpu_elf =
      bytes.starts_with("\177ELF") && bytes.substr(18, 2) == llvm::StringRef("\xe0\0", 2);
  const bool has_elf_fields = is_binary && bytes.substr(4, 4) == "\2\1\1\x40";
  if (is_gpu_elf || has_elf_fields) return formatted("its ELF header is corrupt{}", again);
  if (is_named_as_gpu_code(path))
    return formatted("it is named like GPU code, but is none{}", again);
  if (is_named_as_archive(path))
    return formatted("it is named like an archive, but is truncated or is none{}", again);
  return std::nullopt;
}

}  // namespace gfxocc
