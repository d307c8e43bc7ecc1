// Instructions alone, which damage to a whole code object would seldom reach. The input is a
// target's name, a line break and the code.
#include "analysis/analyses.hpp"
#include "analysis/kernel_code.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/cycles.hpp"
#include "harness.hpp"

namespace {

/// Figures for every word of the code, which are taken from its own bytes.
std::shared_ptr<const gfxocc::MeasuredCode> profile_of(std::string_view code,
                                                       gfxocc::ProfileKind kind) {
  auto function = std::make_shared<gfxocc::MeasuredFunction>();
  for (std::size_t at = 0; at + 4 <= code.size(); at += 4) {
    const auto byte = [&](std::size_t place) -> double { return std::uint8_t(code[at + place]); };
    function->instructions[at] = {.hits = kind == gfxocc::ProfileKind::thread_trace ? byte(0) : 0,
                                  .time = byte(1) * byte(2),
                                  .stall = byte(3)};
  }
  return std::make_shared<const gfxocc::MeasuredCode>(
      gfxocc::MeasuredCode{kind, {{"k", function}}});
}

}  // namespace

void gfxocc::fuzz(std::string_view bytes) {
  const auto [name, code] = llvm::StringRef(bytes).split('\n');
  const Target* target = find_target(name);
  if (target == nullptr || code.size() < 4) return;
  // Unknown counts of spills leave room for every kind.
  Kernel kernel = calculate({.target = name.str(), .vgprs = 100, .sgprs = 100});
  kernel.lds_bytes = 0;
  kernel.dynamic_lds_bytes.reset();
  // The bytes after the last whole word choose a profile.
  if (code.size() % 4 == 1) kernel.measured = profile_of(code, ProfileKind::thread_trace);
  if (code.size() % 4 == 2) kernel.measured = profile_of(code, ProfileKind::pc_samples);

  constexpr std::size_t elf_header_size = 64;
  std::string empty_object = "\177ELF\2\1";
  empty_object.resize(elf_header_size);
  const ScanOptions options{.pressure = {.depth = PressureDepth::instructions,
                                         .curve_points = 8,
                                         .memory = MemoryDepth::lanes,
                                         .hash_code = true,
                                         .cycles = true,
                                         .digest = true},
                            .advise = true};
  machine::ObjectContext context(Bytes(empty_object), options.pressure);
  const machine::FunctionSymbol symbol{.name = "k", .code = code, .launch_settings = UINT32_MAX};
  machine::KernelCode kernel_code(context, kernel, symbol);
  machine::analyse_kernel(kernel_code, options, kernel);
  for (const auto write :
       {write_pressure, write_memory, write_explanations, write_advice, write_cycles})
    write({.write = [](std::string_view) {}, .jobs = 1}, {.kernels = {kernel}});
}
