// `--save-temps` leaves each kernel in a listing, an object, a code object and a bundle, beside the
// build's real output. Their names only say which files may be copies. They are read last, and one
// is left out if each of its kernels has been seen, with the same counts and code, in a later
// stage of the same build. So a stale file stays in the report.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "read/part.hpp"

namespace gfxocc {

/// A temporary file, or a file that was found together with one.
struct BuildFile {
  std::string folder;  ///< Absolute, and with its last separator.
  std::string
      source;  ///< `k` for `k-hip-amdgcn-amd-amdhsa-gfx942.s`; empty for `a.out`, which links any.
  std::string suffix;  ///< The rest of that name; empty if the file is not temporary.
};

/// 0 unless the file is temporary, and else the higher the earlier in the build it was written.
int stage_of(std::string_view path);

/// Sorts the files by stage. If some are temporary, sets the `build_file` of all. Those that the
/// user named as a whole set, as with a glob, then count as found.
void put_temporary_files_last(std::vector<PendingPart>& parts);

struct KernelPrint {
  std::size_t facts = 0;
  std::optional<std::size_t> code;
};

std::vector<KernelPrint> prints_of(const Contents& contents);

class KeptKernels {
 public:
  /// False, and nothing is added, if all are copies.
  bool add(const std::shared_ptr<const BuildFile>& file, const std::vector<KernelPrint>& prints);

 private:
  struct Kept {
    std::shared_ptr<const BuildFile> file;
    std::optional<std::size_t> code;
    /// Those of its copies. A second file of one stage is from another build.
    std::set<std::string> suffixes;
  };

  Kept* original_of(const BuildFile& file, const KernelPrint& print);

  /// By their facts and their folder.
  std::multimap<std::pair<std::size_t, std::string>, Kept> kept_;
};

}  // namespace gfxocc
