// AMD's OpenMP runtime prints a line for each launch. Its counts are those of the metadata.
#include <re2/re2.h>

#include <map>

#include "read/logs/labels.hpp"
#include "read/logs/statistics.hpp"
#include "read/logs/unsaid.hpp"
#include "read/objects/reconcile.hpp"
#include "support/format.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

constexpr std::string_view launch_mark = "teamsXthrds:";

/// Absent if the line was cut short, or two processes wrote into it.
std::optional<Kernel> kernel_of_launch(llvm::StringRef line, const TargetId& target) {
  static const RE2 launch(R"(teamsXthrds:\( *\d+X *(\d{1,4})\).* n:([^\s:]+)\s*$)");
  int threads = 0;
  std::string name;
  if (line.count(launch_mark) > 1 ||
      !RE2::PartialMatch(std::string_view(line), launch, &threads, &name) || threads == 0)
    return std::nullopt;
  const auto count = [&](llvm::StringRef label) { return labelled_count(line, label); };
  Kernel kernel = reconcile(target,
                            {.name = name,
                             .total_vgprs = count("vgpr_count"),
                             .agprs = count("agpr_count"),
                             .sgprs = count("sgpr_count"),
                             .vgpr_spills = count("vgpr_spill_count"),
                             .sgpr_spills = count("sgpr_spill_count"),
                             .lds_bytes = count("lds_usage"),
                             .scratch_bytes = count("scratch")},
                            std::nullopt);
  kernel.offer_workgroup_size(threads, SizeSource::launch);
  return kernel;
}

}  // namespace

bool is_openmp_trace(const Part& part) { return contains(part.bytes.view(), launch_mark); }

void open_openmp_trace(const Part& part, Contents& contents) {
  const LogTarget target(part);
  std::multimap<std::pair<std::string, int>, std::size_t> seen;
  std::size_t damaged = 0;
  for (const std::string_view line : lines_of(part.bytes.view())) {
    if (!contains(line, launch_mark)) continue;
    std::optional<Kernel> kernel = kernel_of_launch(line, target.id());
    damaged += kernel ? 0 : 1;
    if (!kernel) continue;
    assume_mode(*kernel, part.place.options->wave_size);
    const std::pair key(kernel->name.str(), kernel->workgroup_size);
    if (llvm::any_of(llvm::make_range(seen.equal_range(key)), [&](const auto& earlier) {
          return resources_of(contents.kernels[earlier.second]) == resources_of(*kernel);
        }))
      continue;
    seen.emplace(key, contents.kernels.size());
    target.note_if_inferred(*kernel);
    contents.kernels.push_back(std::move(*kernel));
  }
  if (damaged > 0)
    contents.skipped.push_back(formatted("dropped {} of the kernel trace, cut short or garbled",
                                         counted(damaged, "line")));
  contents.why_empty = "no line of its kernel trace is whole";
}

}  // namespace gfxocc
