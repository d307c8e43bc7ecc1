#pragma once

#include <cstdint>

#include "read/part.hpp"

namespace gfxocc {

enum class Compression { zlib, zstd };

/// Unpacks a stream that claims to hold `size` bytes, within the place's limits.
Bytes decompress(Compression method, const Bytes& stream, std::uint64_t size, Place& place);

/// Where the stream with which `bytes` start ends.
std::uint64_t stream_size(Compression method, const Bytes& bytes);

}  // namespace gfxocc
