// ROCm's kpack archives hold the code objects that were split out of its libraries.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <set>

#include "read/containers/containers.hpp"
#include "read/containers/stream.hpp"
#include "read/message_pack.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

struct KpackEntry {
  std::string binary;
  std::string architecture;
  std::uint64_t ordinal = 0;
  std::uint64_t size = 0;
};

struct Table {
  std::string scheme = "none";
  std::uint64_t zstd_offset = 0;
  std::vector<Bytes> blobs;
  std::vector<KpackEntry> entries;
};

/// Reads two integers out of a map.
std::pair<std::uint64_t, std::uint64_t> read_pair(MessagePack& in, std::string_view first,
                                                  std::string_view second) {
  std::pair<std::uint64_t, std::uint64_t> values;
  in.entries([&](std::string_view key) {
    const std::int64_t value = in.integer().value_or(0);
    if (key == first) values.first = value;
    if (key == second) values.second = value;
  });
  return values;
}

void read_entries(MessagePack& in, std::vector<KpackEntry>& entries) {
  in.entries([&](std::string_view binary) {
    in.entries([&](std::string_view architecture) {
      const auto [ordinal, size] = read_pair(in, "ordinal", "original_size");
      entries.push_back({std::string(binary), std::string(architecture), ordinal, size});
    });
  });
}

std::vector<Bytes> zstd_frames(const Bytes& bytes, std::uint64_t at) {
  constexpr std::string_view what = "a kpack entry";
  std::vector<Bytes> frames;
  const auto count = bytes.read<std::uint32_t>(at, what);
  for (at += 4; frames.size() < count; at += 4 + frames.back().size())
    frames.push_back(bytes.slice(at + 4, bytes.read<std::uint32_t>(at, what), what));
  return frames;
}

Table read_table(const Bytes& bytes) {
  constexpr std::string_view what = "the kpack archive's table";
  if (const auto version = bytes.read<std::uint32_t>(4, what); version != 1)
    fail("kpack version {} is not supported; update gfxocc", version);
  Table table;
  MessagePack in(bytes.from(bytes.read<std::uint64_t>(8, what), what).view());
  in.entries([&](std::string_view key) {
    if (key == "compression_scheme") {
      table.scheme = in.string();
    } else if (key == "zstd_offset") {
      table.zstd_offset = in.integer().value_or(0);
    } else if (key == "toc") {
      read_entries(in, table.entries);
    } else if (key == "blobs") {
      in.items([&] {
        const auto [offset, size] = read_pair(in, "offset", "size");
        table.blobs.push_back(bytes.slice(offset, size, "a kpack entry"));
      });
    } else {
      in.skip();
    }
  });
  if (table.scheme == "zstd-per-kernel")
    table.blobs = zstd_frames(bytes, table.zstd_offset);
  else if (table.scheme != "none")
    fail("kpack compression '{}' is not supported; update gfxocc", table.scheme);
  return table;
}

/// Adds the entries of one binary, or of all if `binary` is empty.
void add_entries(const Part& archive, llvm::StringRef binary, Contents& contents) {
  const Table table = read_table(archive.bytes);
  for (const KpackEntry& entry : table.entries) {
    // A binary with several bundles has keys NAME#0, NAME#1 and so on.
    const llvm::StringRef key = entry.binary;
    if (!binary.empty() && key != binary && key.rsplit('#').first != binary) continue;
    if (entry.ordinal >= table.blobs.size())
      damaged("a kpack entry refers to a blob that is not there");
    const Bytes& blob = table.blobs[entry.ordinal];
    Place place = archive.place.inside(entry.binary + '!' + entry.architecture, Role::promised);
    if (table.scheme == "none")
      contents.add(std::move(place), blob);
    else
      contents.parts.push_back({std::move(place), [blob, size = entry.size](Place& at) {
                                  return decompress(Compression::zstd, blob, size, at);
                                }});
  }
}

/// The paths that a search path stands for: `@GFXARCH@` in its file name is any target or family.
std::vector<std::string> candidates(const Place& library, llvm::StringRef pattern) {
  const std::string path = library.beside(pattern);
  const auto [prefix, suffix] = llvm::sys::path::filename(path).split("@GFXARCH@");
  if (prefix.size() == llvm::sys::path::filename(path).size()) return {path};
  std::vector<std::string> paths;
  for (std::string& file : library.tree->list(llvm::sys::path::parent_path(path).str()))
    if (const auto name = llvm::sys::path::filename(file);
        name.starts_with(prefix) && name.ends_with(suffix))
      paths.push_back(std::move(file));
  return paths;
}

}  // namespace

void open_kpack(const Part& part, Contents& contents) { add_entries(part, "", contents); }

void follow_kpack_reference(const Place& library, std::string_view reference, Contents& contents) {
  std::vector<llvm::StringRef> patterns;
  llvm::StringRef binary;
  MessagePack in(reference);
  in.entries([&](std::string_view key) {
    if (key == "kpack_search_paths")
      in.items([&] { patterns.emplace_back(in.string()); });
    else if (key == "kernel_name")
      binary = in.string();
    else
      in.skip();
  });

  std::set<std::string> followed;
  for (const llvm::StringRef pattern : patterns) {
    if (!library.tree) break;
    for (const std::string& path : candidates(library, pattern)) {
      const std::string name = llvm::sys::path::filename(path).str();
      if (library.tree->is_scanned(path) && library.tree->has(path))
        followed.insert(name);
      else if (const std::optional<Bytes> archive = library.tree->open(path);
               archive && archive->starts_with("KPAK") && followed.insert(name).second)
        add_entries({*archive, library.inside(name, Role::promised)}, binary, contents);
    }
  }
  if (followed.empty())
    fail(
        "its kernels were moved to a kpack archive that is missing ({}); pass the .kpack file "
        "itself",
        llvm::join(patterns, ", "));
  contents.why_empty = formatted("its kpack archives ({}) have no entry for {}",
                                 llvm::join(followed, ", "), binary.str());
}

}  // namespace gfxocc
