// Prints a table of the kernels that spill.
#include <gfxocc/output.hpp>
#include <gfxocc/scan.hpp>

#include <iostream>

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "usage: list_spills PATH\n";
    return 2;
  }
  gfxocc::ScanOptions options;
  options.worker.executable = GFXOCC_PROGRAM;  // Only assembly, IR and MIR need it.
  gfxocc::Report report = gfxocc::scan({{.path = words[1]}}, options);
  for (const gfxocc::Error& error : report.errors)
    std::cerr << error.file.view() << ": " << error.message << '\n';

  const std::size_t all = report.kernels.size();
  std::erase_if(report.kernels, [](const gfxocc::Kernel& kernel) { return kernel.spills() <= 0; });
  std::cout << report.kernels.size() << " of " << all << " kernels spill\n";
  gfxocc::write_report({.write = [](std::string_view text) { std::cout << text; }}, report);
  return report.errors.empty() ? 0 : 1;
}
