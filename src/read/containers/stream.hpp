// gzip, xz, zstd and bzip2, each through its own library. libarchive's filters would not do: they
// skip gzip's checksum, lose the last data before a cut, and bound neither windows nor nesting.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "read/part.hpp"

namespace gfxocc {

bool is_compressed(const Bytes& start);

/// `k.co` for `k.co.xz`.
std::string_view without_compression_suffix(std::string_view name);

class Decoder;

/// Unpacks bytes that `is_compressed`, piece by piece. The caller bounds how much.
class Stream {
 public:
  Stream(Bytes packed, const Place& place);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// Valid until the next call, and empty at the end. Throws InputError, if the stream is cut
  /// then only after all that precedes the cut.
  std::string_view next();
  [[nodiscard]] std::uint64_t consumed() const { return packed_.size() - rest_.size(); }

 private:
  Bytes packed_;
  std::string_view rest_;
  std::uint64_t largest_window_;
  std::unique_ptr<Decoder> decoder_;  ///< Null between the streams that a file may string together.
  std::string buffer_;
};

/// All of a stream, within the place's limits.
Bytes unpacked(const Bytes& packed, Place& place);

/// The first `size` bytes of bare deflate data, as zip has it.
Bytes inflated(const Bytes& packed, std::uint64_t size);

/// The methods of offload bundles and kpack archives, which state the unpacked size.
enum class Compression { zlib, zstd };

/// Unpacks a stream that claims to hold `size` bytes, within the place's limits.
Bytes decompress(Compression method, const Bytes& stream, std::uint64_t size, Place& place);

/// Where the stream with which `bytes` start ends.
std::uint64_t stream_size(Compression method, const Bytes& bytes);

}  // namespace gfxocc
