// The CSV files of rocprof, rocpd databases, thread traces and PC samples.
#include "harness.hpp"

void gfxocc::fuzz(std::string_view bytes) {
  ScanOptions options = fuzzing_options();
  options.traces = {written_to_file(bytes)};
  use(scan({known_kernel()}, options));
}
