#include "read/part.hpp"

#include <filesystem>

#include "support/bounds.hpp"
#include "support/input_error.hpp"

namespace gfxocc {

Place Place::inside(std::string_view name, Role member_role) const {
  Place inner = *this;
  if (!member.empty() && !name.empty() && !name.starts_with('#')) inner.member += '!';
  inner.member += name;
  inner.role = member_role;
  inner.depth = depth + 1;
  inner.neighbours = nullptr;
  inner.path.clear();
  return inner;
}

void Place::unpack(std::uint64_t packed, std::uint64_t size) {
  const ReadLimits& limits = options->limits;
  expansion *= static_cast<double>(size) / static_cast<double>(std::max<std::uint64_t>(packed, 1));
  if (size > static_cast<std::uint64_t>(limits.unpacked))
    fail("it unpacks to {} bytes, over the limit of {}; if that is intended, raise --max-unpacked",
         size, limits.unpacked);
  if (size > harmless_unpacked_size && expansion > limits.ratio)
    fail(
        "it unpacks to {} bytes, {:.0f} times its size in the file, like a decompression bomb; if "
        "that is intended, raise --max-ratio",
        size, expansion);
  // The walk reports an overdrawn allowance once, for the whole file.
  allowance->bytes -= static_cast<ByteCount>(size);
  if (allowance->bytes < 0) fail("the allowance is used up");
}

std::string Place::beside(std::string_view relative) const {
  return (std::filesystem::path(path).parent_path() / relative).generic_string();
}

}  // namespace gfxocc
