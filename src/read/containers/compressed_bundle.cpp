// `--offload-compress`: a header, then one stream that holds a plain bundle.
#include "read/containers/compression.hpp"
#include "read/containers/containers.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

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

}  // namespace

std::uint64_t compressed_bundle_size(const Bytes& bytes) {
  const Header header = read_header(bytes);
  if (!header.total_size)
    return header.size + stream_size(header.method, bytes.from(header.size, "the stream"));
  if (*header.total_size <= header.size)
    damaged("the compressed bundle is no larger than its header");
  return *header.total_size;
}

void open_compressed_bundle(const Part& part, Contents& contents) {
  const Header header = read_header(part.bytes);
  const Bytes stream = part.bytes.from(header.size, "the compressed bundle");
  contents.parts.push_back({part.place.inside("", Role::promised), [header, stream](Place& place) {
                              return decompress(header.method, stream, header.unpacked_size, place);
                            }});
}

}  // namespace gfxocc
