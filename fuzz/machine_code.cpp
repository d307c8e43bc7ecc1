// Instructions alone, which damage to a whole code object would seldom reach. The input is a
// target's name, a line break and the code.
#include "pressure/machine_code.hpp"

#include "gfxocc/analysis.hpp"
#include "harness.hpp"
#include "pressure/summary.hpp"

void gfxocc::fuzz(std::string_view bytes) {
  const auto [name, code] = llvm::StringRef(bytes).split('\n');
  const Target* target = find_target(name);
  if (target == nullptr || !pressure::Decoder::supports(*target) || code.size() < 4) return;
  // Unknown counts of spills leave room for every kind.
  Kernel kernel = calculate({.target = name.str(), .vgprs = 100, .sgprs = 100});

  constexpr std::size_t elf_header_size = 64;
  std::string empty_object = "\177ELF\2\1";
  empty_object.resize(elf_header_size);
  pressure::SourceFiles files;
  pressure::MachineCode machine_code(Bytes(empty_object), files);
  const PressureOptions options{.depth = PressureDepth::instructions, .curve_points = 8};
  kernel.pressure = std::make_shared<const Pressure>(pressure::summarise(
      machine_code.profile_pressure(kernel, {.name = "k", .code = code}, options.depth), kernel,
      files, options));
  write_pressure({.write = [](std::string_view) {}, .jobs = 1}, {.kernels = {kernel}});
}
