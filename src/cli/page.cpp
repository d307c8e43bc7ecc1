#include "cli/page.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "cli/console.hpp"
#include "scan/reread.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {

Bytes prepare_page(Options& options) {
  html::require_page();
  const auto input = std::ranges::find(options.inputs, "-", &Input::path);
  if (input == options.inputs.end()) return {};
  Bytes bytes = Bytes::read_standard_input();
  input->bytes = bytes.view();
  return bytes;
}

html::Origin origin_of(const Options& options) {
  html::Origin origin{.command = options.command_name,
                      .options = options.given,
                      .by_family = options.arrangement.by_family,
                      .quotes_source = options.quotes_source()};
  origin.on_quoted = [](const std::set<std::string>& files) {
    say("note", formatted("the page holds source lines from {}; --no-source leaves them out",
                          llvm::join(files, ", ")));
  };
  for (const Input& input : options.inputs) origin.inputs.push_back(input.path);
  if (!options.compiler_command.empty())
    llvm::append_range(origin.options.emplace_back(1, "--"), options.compiler_command);
  return origin;
}

html::Origin origin_of(const Options& options, const ScanOptions& scan) {
  html::Origin origin = origin_of(options);
  origin.reread = [&](std::span<const Kernel* const> kernels, PressureOptions analyses) {
    std::vector<Input> inputs = options.inputs;
    if (!options.baseline.empty()) inputs.push_back({options.baseline});
    ScanOptions again = scan;
    analyses.source_dirs = scan.pressure.source_dirs;
    again.advise = again.advise_in_full = analyses.cross_reference;
    again.pressure = std::move(analyses);
    return reread(kernels, inputs, std::move(again));
  };
  return origin;
}

html::Origin origin_of_kept_code(const Options& options, const ScanOptions& scan) {
  html::Origin origin = origin_of(options);
  origin.reread = [&](std::span<const Kernel* const> kernels, PressureOptions analyses) {
    ScanOptions again = scan;
    analyses.source_dirs = scan.pressure.source_dirs;
    again.pressure = std::move(analyses);
    return reread_kept_code(kernels, std::move(again));
  };
  return origin;
}

}  // namespace gfxocc::cli
