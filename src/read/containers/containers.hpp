// Formats that only hold other parts. Each adds its members to `contents`.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "read/elf.hpp"
#include "read/part.hpp"

namespace gfxocc {

inline constexpr std::string_view bundle_magic = "__CLANG_OFFLOAD_BUNDLE__";
inline constexpr std::string_view compressed_bundle_magic = "CCOB";
inline constexpr std::string_view offload_binary_magic = "\x10\xff\x10\xad";

bool starts_bundle(const Bytes& bytes);
/// Plain bundles, compressed bundles and offload binaries, one after another with zeros between.
void open_bundles(const Part& part, Contents& contents);

/// The size of the compressed bundle with which `bytes` start.
std::uint64_t compressed_bundle_size(const Bytes& bytes);

void open_host_elf(const Part& part, Contents& contents);
void open_coff(const Part& part, Contents& contents);
/// The host's code as LLVM bitcode, as `-flto` leaves it. False if the bitcode is for the GPU.
bool open_host_bitcode(const Part& part, Contents& contents);

/// Searches any bytes for code objects and compressed bundles, which programs embed as arrays.
void open_embedded(const Part& part, Contents& contents);

void open_archive(const Part& part, Contents& contents);
void open_zip(const Part& part, Contents& contents);

/// Also cpio archives, which are read in the same way.
bool is_tar(const Bytes& start);
/// Plain or compressed.
void open_tar(const Part& part, Contents& contents);
void open_rpm(const Part& part, Contents& contents);
/// A file of gzip, xz, zstd or bzip2.
void open_compressed_file(const Part& part, Contents& contents);

void open_aks2(const Part& part, Contents& contents);
bool is_iree(const Part& part);
void open_iree(const Part& part, Contents& contents);

void open_kpack(const Part& part, Contents& contents);
/// Follows a library's reference to the kpack archives that hold its kernels.
void follow_kpack_reference(const Place& library, std::string_view reference, Contents& contents);

}  // namespace gfxocc
