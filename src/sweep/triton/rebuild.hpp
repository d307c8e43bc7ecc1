// Building an entry of Triton's cache again, with the user's own Triton and without their script.
#pragma once

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "gfxocc/scan.hpp"

namespace gfxocc::triton {

using OptionValues = std::map<std::string, std::variant<int, std::string>>;

struct Rebuild {
  OptionValues options;
  std::vector<std::string> aligned_arguments;
  bool wants_memory = false;  ///< For `Kernel::memory`.

  std::optional<Kernel> built;
  std::string failure;  ///< If it was not built.
};

struct EntryBuilds {
  const Kernel* kernel;  ///< With its `triton` and its `code`.
  std::vector<Rebuild> rebuilds;
  /// Why none was made: above all, that this Triton does not make the same code of the entry.
  std::optional<std::string> refusal;
};

/// Starts `python` once, in a scratch folder that is gone afterwards, and it can write nowhere
/// else.
void rebuild(const std::string& python, std::span<EntryBuilds> entries, const ScanOptions& options);

/// The text of rebuild.py, as a command for `python -c`.
std::string_view rebuild_script();

}  // namespace gfxocc::triton
