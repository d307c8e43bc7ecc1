#include "render/columns/cycles.hpp"

#include "cli/commands.hpp"
#include "cli/kernel_lists.hpp"
#include "render/text/cycles/trip.hpp"

namespace gfxocc::cli {

Exit run_cycles(const Options& given) {
  Options options = given;
  PressureOptions& kept = options.scan.pressure;
  kept.cycles = true;
  if (options.instructions && options.format != Format::html)
    kept.depth = PressureDepth::instructions;
  kept.read_source = is_for_people(options.format);
  return list_kernels(options, write_cycles,
                      {.columns = columns_with_cycles(),
                       .write_page = write_trip,
                       .append_csv = options.instructions ? append_instruction_cycles_rows
                                                          : append_line_cycles_rows,
                       .most_in_terminal = most_cycles_rows_in_terminal});
}

}  // namespace gfxocc::cli
