#include "compare/baseline.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <map>

#include "gfxocc/names.hpp"
#include "scan/selection.hpp"

namespace gfxocc {

std::vector<Kernel> baseline_kernels(std::vector<Kernel> current, std::vector<Kernel> previous,
                                     const ScanOptions& options) {
  const Selection selection(options);
  for (Kernel& kernel : previous)
    if (!selection.chooses(kernel)) current.push_back(std::move(kernel));

  // Namesakes keep their order, by which they pair.
  std::multimap<std::tuple<std::string, std::string, std::string>, Kernel> sorted;
  for (Kernel& kernel : current) {
    const std::string_view object = llvm::sys::path::filename(object_of(kernel));
    kernel.member = object.empty() ? Text() : Text(object);
    kernel.file = llvm::sys::path::filename(kernel.file.view()).str();
    std::tuple key(kernel.name.str(), full_target(kernel), kernel.variant.str());
    sorted.emplace(std::move(key), std::move(kernel));
  }
  std::ranges::move(llvm::make_second_range(sorted), current.begin());
  return current;
}

}  // namespace gfxocc
