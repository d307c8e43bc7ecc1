// Every container and code object, and the machine code inside, through the real entry point.
#include "harness.hpp"

void gfxocc::fuzz(std::string_view bytes) {
  ScanOptions options = fuzzing_options();
  options.pressure = {.depth = PressureDepth::peaks, .locate_kernels = true, .curve_points = 8};
  use(scan({{"input", bytes}}, options));
}
