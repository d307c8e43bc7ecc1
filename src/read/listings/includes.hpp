// `.include`. LLVM's assembler could follow it, but it finds files only on disk, and gives their
// lines to the file that includes them. So the text is put together first, with line markers.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "read/part.hpp"

namespace gfxocc {

struct JoinedListing {
  std::string text;
  std::set<std::string> included;  ///< Paths in the listing's file tree.
};

/// An include is left to the assembler if its file is not found, if it is recursive, or if it
/// stands in a macro. Throws InputError if the text would grow past a limit.
JoinedListing with_includes(std::string text, const Place& place);

/// The files that are parts of other listings in the scan, and must not be read alone as well.
class IncludedFiles {
 public:
  /// Looks into the file if it is named like assembly.
  void add_those_of(const Place& file);
  [[nodiscard]] bool has(const std::string& path) const;

 private:
  std::set<std::string> paths_;
};

void drop_included_files(std::vector<PendingPart>& files);

}  // namespace gfxocc
