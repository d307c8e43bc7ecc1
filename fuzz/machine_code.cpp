// Instructions alone, which damage to a whole code object would seldom reach. The input is a
// target's name, a line break and the code.
#include "analysis/analyses.hpp"
#include "analysis/kernel_code.hpp"
#include "gfxocc/analysis.hpp"
#include "harness.hpp"

void gfxocc::fuzz(std::string_view bytes) {
  const auto [name, code] = llvm::StringRef(bytes).split('\n');
  const Target* target = find_target(name);
  if (target == nullptr || code.size() < 4) return;
  // Unknown counts of spills leave room for every kind.
  Kernel kernel = calculate({.target = name.str(), .vgprs = 100, .sgprs = 100});
  kernel.lds_bytes = 0;
  kernel.dynamic_lds_bytes.reset();

  constexpr std::size_t elf_header_size = 64;
  std::string empty_object = "\177ELF\2\1";
  empty_object.resize(elf_header_size);
  const ScanOptions options{.pressure = {.depth = PressureDepth::instructions,
                                         .curve_points = 8,
                                         .memory = MemoryDepth::lanes},
                            .advise = true};
  machine::ObjectContext context(Bytes(empty_object), options.pressure);
  const machine::FunctionSymbol symbol{.name = "k", .code = code, .launch_settings = UINT32_MAX};
  machine::KernelCode kernel_code(context, kernel, symbol);
  machine::analyse_kernel(kernel_code, options, kernel);
  for (const auto write : {write_pressure, write_memory, write_explanations})
    write({.write = [](std::string_view) {}, .jobs = 1}, {.kernels = {kernel}});
}
