#include "sweep/bundled_ir.hpp"

#include <llvm/BinaryFormat/Magic.h>

#include "gfxocc/analysis.hpp"
#include "read/disk.hpp"
#include "read/formats.hpp"
#include "scan/selection.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

std::vector<Bytes> bitcode_in(const std::string& path, const ScanOptions& options) {
  const ReadOptions reading{.limits = options.limits, .worker = options.worker};
  std::deque<PendingPart> waiting;
  for (Root& root : roots_of({{path}}, reading)) {
    if (root.part.load) waiting.push_back(std::move(root.part));
    llvm::append_range(waiting, root.contents.parts);
  }
  const auto allowance = std::make_shared<Allowance>(options.limits.unpacked);
  std::vector<Bytes> modules;
  for (; !waiting.empty(); waiting.pop_front()) try {
      Place& place = waiting.front().place;
      if (place.depth > options.limits.depth) continue;
      place.allowance = allowance;
      const Bytes bytes = waiting.front().load(place);
      Contents contents;
      if (llvm::identify_magic(bytes.view()) != llvm::file_magic::bitcode)
        open_part({bytes, place}, contents);
      else if (place.role == Role::promised)
        modules.push_back(bytes);
      llvm::append_range(waiting, contents.parts);
    } catch (const InputError&) {
      continue;  // The scan that came before has reported it.
    }
  return modules;
}

}  // namespace

std::optional<Report> scan_bundled_ir(const std::string& path, const ScanOptions& options) {
  const std::vector<Bytes> modules = bitcode_in(path, options);
  if (modules.empty()) return std::nullopt;
  std::vector<Input> inputs;
  inputs.reserve(modules.size());
  for (const Bytes& module : modules) inputs.push_back({path, module.view()});

  // For IR, `-t` would compile every module for that target, where here it is to choose among them.
  ScanOptions as_built = options;
  as_built.targets.clear();
  Report report = scan(inputs, as_built);
  Selection selection(options);
  selection.apply(report.kernels);
  for (Kernel& kernel : report.kernels) analyse(kernel, options.llvm);
  if (const auto reason = selection.why_nothing_is_left())
    report.errors.push_back({path, {}, *reason});
  return report;
}

}  // namespace gfxocc
