#include "read/containers/compression.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <zlib.h>
#include <zstd.h>

#include "support/input_error.hpp"

namespace gfxocc {
namespace {

std::size_t checked_zstd(std::size_t result) {
  if (ZSTD_isError(result) != 0)
    damaged(formatted("cannot unpack the zstd stream ({})", ZSTD_getErrorName(result)));
  return result;
}

void check_zlib(int status, int expected) {
  if (status != expected) damaged(formatted("cannot unpack the zlib stream ({})", zError(status)));
}

const Bytef* zlib_input(const Bytes& bytes) {
  return reinterpret_cast<const Bytef*>(bytes.view().data());
}

/// Only inflating a zlib stream shows where it ends.
std::uint64_t zlib_stream_size(const Bytes& bytes) {
  z_stream stream{};
  check_zlib(inflateInit(&stream), Z_OK);
  const llvm::scope_exit release([&] { inflateEnd(&stream); });
  stream.next_in = const_cast<Bytef*>(zlib_input(bytes));
  stream.avail_in = static_cast<uInt>(std::min<std::uint64_t>(bytes.size(), UINT32_MAX));
  std::vector<Bytef> discarded(1 << 16);
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = discarded.data();
    stream.avail_out = static_cast<uInt>(discarded.size());
    status = inflate(&stream, Z_NO_FLUSH);
  }
  check_zlib(status, Z_STREAM_END);
  return stream.total_in;
}

}  // namespace

Bytes decompress(Compression method, const Bytes& stream, std::uint64_t size, Place& place) {
  place.unpack(stream.size(), size);
  return Bytes::allocate(size, [&](char* out) {
    auto written = static_cast<uLongf>(size);
    if (method == Compression::zstd)
      written = checked_zstd(ZSTD_decompress(out, size, stream.view().data(), stream.size()));
    else
      check_zlib(
          uncompress(reinterpret_cast<Bytef*>(out), &written, zlib_input(stream), stream.size()),
          Z_OK);
    if (written != size)
      damaged(formatted("the stream unpacks to {} bytes, not {}", written, size));
  });
}

std::uint64_t stream_size(Compression method, const Bytes& bytes) {
  if (method == Compression::zlib) return zlib_stream_size(bytes);
  return checked_zstd(ZSTD_findFrameCompressedSize(bytes.view().data(), bytes.size()));
}

}  // namespace gfxocc
