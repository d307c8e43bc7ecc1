#include "render/columns/memory.hpp"

#include "cli/commands.hpp"
#include "cli/kernel_lists.hpp"
#include "render/text/memory/accesses.hpp"

namespace gfxocc::cli {

Exit run_memory(const Options& given) {
  Options options = given;
  const bool draws = !options.scan.kernel.empty() && is_for_people(options.format);
  options.scan.pressure.memory = draws ? MemoryDepth::lanes : MemoryDepth::accesses;
  return list_kernels(options, write_memory,
                      {columns_with_memory(), write_accesses, append_access_rows});
}

}  // namespace gfxocc::cli
