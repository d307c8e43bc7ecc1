// A Triton cache entry is STEM.hsaco with the same kernel in other forms, and STEM.json.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "read/part.hpp"

namespace gfxocc {

/// Among some paths, the files that only repeat or describe a code object that is there too.
class TritonCopies {
 public:
  TritonCopies(const std::vector<std::string>& paths, const FileTree& files);
  [[nodiscard]] bool includes(std::string_view path) const;

 private:
  std::set<std::string, std::less<>> stems_;
  const FileTree* files_;
};

/// Whether such a file may be asked for as the JSON or the IR beside a kernel.
bool may_describe_triton_kernel(std::string_view path, std::uint64_t size);

/// Whether this `.llir` is from a Triton whose `waves_per_eu` is a maximum as well as a minimum.
bool has_maximum_of_waves(std::string_view llir);

/// The target in the JSON beside an `.llir`, which names none itself.
std::optional<Device> triton_device(const Place& place);

/// Takes the real LDS and workgroup size from the JSON beside the part, if there is one. The code
/// object itself says 0 bytes of LDS, because Triton passes it all at launch.
void apply_triton_settings(const Place& place, Contents& contents);

}  // namespace gfxocc
