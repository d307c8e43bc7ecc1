// Clang's offload bundles and LLVM's offload binaries. LLVM's own readers refuse some older
// bundles and all newer binaries, and the layouts are short.
#include <llvm/ADT/StringRef.h>

#include "read/containers/containers.hpp"
#include "read/containers/stream.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

struct BundleEntry {
  std::string name;
  std::uint64_t offset;
  std::uint64_t size;
};

struct Bundle {
  std::uint64_t size = 0;
  std::vector<BundleEntry> entries;
};

Bundle read_plain_bundle(const Bytes& bytes) {
  constexpr std::string_view what = "the offload bundle's table";
  Bundle bundle;
  std::uint64_t at = bundle_magic.size() + 8;
  for (auto left = bytes.read<std::uint64_t>(bundle_magic.size(), what); left > 0; --left) {
    const auto offset = bytes.read<std::uint64_t>(at, what);
    const auto size = bytes.read<std::uint64_t>(at + 8, what);
    const Bytes id = bytes.slice(at + 24, bytes.read<std::uint64_t>(at + 16, what), what);
    if (id.size() == 0) damaged("an entry of the offload bundle has no name");
    at += 24 + id.size();
    bundle.size = std::max(bundle.size, llvm::SaturatingAdd(offset, size));
    if (size != 0 && !id.starts_with("host-"))
      bundle.entries.push_back({std::string(id.view()), offset, size});
  }
  bundle.size = std::max(bundle.size, at);
  return bundle;
}

Bundle read_offload_binary(const Bytes& bytes) {
  constexpr std::string_view what = "the offload binary's table";
  constexpr std::uint64_t header_size = 32;
  constexpr std::uint64_t entry_size = 40;
  const auto word = [&](std::uint64_t at) { return bytes.read<std::uint64_t>(at, what); };
  const auto string_at = [&](std::uint64_t at) {
    const std::string_view rest = bytes.from(word(at), what).view().substr(0, 256);
    return rest.substr(0, rest.find('\0'));
  };
  const auto version = bytes.read<std::uint32_t>(4, what);
  if (version != 1 && version != 2)
    fail("offload binary version {} is not supported; update gfxocc", version);

  Bundle bundle{.size = word(8)};
  if (bundle.size < header_size) damaged("the offload binary is smaller than its header");
  const std::uint64_t pair_size = version == 1 ? 16 : 24;
  for (std::uint64_t left = version == 1 ? 1 : word(24), at = word(16); left > 0;
       --left, at += entry_size) {
    BundleEntry entry{"image", word(at + 24), word(at + 32)};
    for (std::uint64_t pair = 0; pair < std::min<std::uint64_t>(word(at + 16), 64); ++pair)
      if (const std::uint64_t key = word(at + 8) + pair * pair_size; string_at(key) == "arch")
        entry.name = string_at(key + 8);
    if (entry.size != 0) bundle.entries.push_back(entry);
  }
  return bundle;
}

/// `--offload-compress` writes this, and then one stream that holds a plain bundle.
struct Header {
  Compression method;
  std::uint64_t size;
  std::optional<std::uint64_t> total_size;  ///< Version 1 ends where its stream ends.
  std::uint64_t unpacked_size;
};

Header read_header(const Bytes& bytes) {
  constexpr std::string_view what = "the compressed bundle's header";
  const auto version = bytes.read<std::uint16_t>(4, what);
  const auto method_number = bytes.read<std::uint16_t>(6, what);
  if (method_number > 1)
    fail("compression method {} of the bundle is unknown; update gfxocc", method_number);
  const Compression method = method_number == 0 ? Compression::zlib : Compression::zstd;
  switch (version) {
    case 1:
      return {method, 20, std::nullopt, bytes.read<std::uint32_t>(8, what)};
    case 2:
      return {method, 24, bytes.read<std::uint32_t>(8, what), bytes.read<std::uint32_t>(12, what)};
    case 3:
      return {method, 32, bytes.read<std::uint64_t>(8, what), bytes.read<std::uint64_t>(16, what)};
    default:
      fail("compressed bundle version {} is not supported; update gfxocc", version);
  }
}

/// Adds the members of the bundle with which `bytes` start, and returns its size.
std::uint64_t open_one(const Bytes& bytes, const Place& place, Contents& contents) {
  if (bytes.starts_with(compressed_bundle_magic)) {
    const Bytes whole = bytes.slice(0, compressed_bundle_size(bytes), "the compressed bundle");
    const Header header = read_header(whole);
    const Bytes stream = whole.from(header.size, "the compressed bundle");
    contents.parts.push_back({place.inside("", Role::promised), [header, stream](Place& at) {
                                return decompress(header.method, stream, header.unpacked_size, at);
                              }});
    return whole.size();
  }
  const Bundle bundle =
      bytes.starts_with(bundle_magic) ? read_plain_bundle(bytes) : read_offload_binary(bytes);
  // An entry is cut out when its turn comes, so a truncated bundle still gives its first ones.
  for (const BundleEntry& entry : bundle.entries)
    contents.parts.push_back({place.inside(entry.name, Role::promised), [bytes, entry](Place&) {
                                return bytes.slice(entry.offset, entry.size, "the bundle's entry");
                              }});
  return bundle.size;
}

/// After damage, the next bundle of a section is at the start of a page.
std::uint64_t next_intact_bundle(const Bytes& bytes, std::uint64_t at) {
  constexpr std::uint64_t page = 4096;
  for (at = llvm::alignTo(at + 1, page); at < bytes.size(); at += page)
    if (starts_bundle(bytes.from(at, "a bundle"))) return at;
  return bytes.size();
}

}  // namespace

bool starts_bundle(const Bytes& bytes) {
  return bytes.starts_with(bundle_magic) || bytes.starts_with(compressed_bundle_magic) ||
         bytes.starts_with(offload_binary_magic);
}

std::uint64_t compressed_bundle_size(const Bytes& bytes) {
  const Header header = read_header(bytes);
  if (!header.total_size)
    return header.size + stream_size(header.method, bytes.from(header.size, "the stream"));
  if (*header.total_size <= header.size)
    damaged("the compressed bundle is no larger than its header");
  return *header.total_size;
}

void open_bundles(const Part& part, Contents& contents) {
  const std::string_view all = part.bytes.view();
  std::size_t at = all.find_first_not_of('\0');
  for (int number = 0; at != std::string_view::npos; ++number) {
    // The first bundle needs no number, which keeps the usual single one short.
    Place place = part.place;
    if (number > 0) place.member += formatted("#{}", number);
    try {
      const Bytes rest = part.bytes.from(at, "a bundle");
      if (!starts_bundle(rest)) damaged(formatted("there is no offload bundle at offset {}", at));
      at += std::min(open_one(rest, place, contents), rest.size());
    } catch (const InputError& error) {
      contents.errors.emplace_back(error.what());
      at = next_intact_bundle(part.bytes, at);
    }
    at = all.find_first_not_of('\0', at);
  }
}

}  // namespace gfxocc
