#include "gfxocc/digest.hpp"

#include "gfxocc/memory.hpp"

namespace gfxocc {

std::uint32_t launch_fingerprint(const Kernel& kernel) {
  std::uint64_t hash = 0;
  const auto add = [&](std::int64_t value) {
    hash = (hash + static_cast<std::uint64_t>(value) + 1) * 0x9e37'79b9'7f4a'7c15;
  };
  add(kernel.workgroup_size);
  add(kernel.workgroup_size_from <= SizeSource::required ? 1 : 0);
  add(kernel.dynamic_lds_bytes.value_or(-1));
  if (kernel.shape && kernel.shape_from <= SizeSource::launch)
    for (const int extent : {kernel.shape->x, kernel.shape->y, kernel.shape->z}) add(extent);
  if (kernel.arguments)
    for (const auto& [argument, value] : kernel.arguments->given) {
      for (const char letter : argument) add(letter);
      add(value);
    }
  return static_cast<std::uint32_t>(hash >> 32);
}

}  // namespace gfxocc
