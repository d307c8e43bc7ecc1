// Remarks and saved scans, and what gfxocc itself does to the text of MIR.
#include "pressure/mir/text.hpp"

#include "harness.hpp"

void gfxocc::fuzz(std::string_view bytes) {
  pressure::instruction_lines(pressure::mend_mir(bytes));
  ScanOptions options = fuzzing_options();
  if (bytes.size() % 2 == 0) options.targets = {"MI300X"};
  use(scan({{"input", bytes}}, options));
}
