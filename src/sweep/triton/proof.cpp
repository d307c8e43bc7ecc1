#include "sweep/triton/proof.hpp"

#include <llvm/ADT/STLExtras.h>

#include "advise/rules.hpp"
#include "advise/triton/remedies.hpp"
#include "analysis/analyses.hpp"
#include "gfxocc/names.hpp"
#include "support/format.hpp"
#include "support/parallel.hpp"
#include "sweep/triton/rebuild.hpp"

namespace gfxocc::triton {
namespace {

struct Candidate {
  Kernel* kernel;
  std::vector<SourceChange> changes{};
};

Rebuild rebuild_with(const SourceChange& change) {
  Rebuild rebuild{
      .options = change.triton_options,
      .aligned_arguments = change.aligned_arguments,
      .wants_memory = !change.triton_options.empty() || !change.aligned_arguments.empty()};
  if (change.num_warps) rebuild.options["num_warps"] = *change.num_warps;
  if (change.num_stages) rebuild.options["num_stages"] = *change.num_stages;
  if (const auto waves = change.min_waves_per_eu)
    rebuild.options["waves_per_eu"] = *waves == 1 ? 0 : *waves;
  return rebuild;
}

/// Says each reason once, for all the kernels that have it.
class Complaints {
 public:
  void add(const Kernel& kernel, std::string_view what, const std::string& reason) {
    std::vector<const Kernel*>& kernels = kernels_[{what, reason}];
    if (!llvm::is_contained(kernels, &kernel)) kernels.push_back(&kernel);
  }

  void add_to(std::vector<std::string>& warnings) const {
    for (const auto& [complaint, kernels] : kernels_)
      warnings.push_back(
          formatted("{}: {} for {}{}: {}", kernels.front()->file.view(), complaint.first,
                    display_name(*kernels.front()),
                    kernels.size() > 1 ? formatted(" and {} more", kernels.size() - 1) : "",
                    complaint.second));
  }

 private:
  std::map<std::pair<std::string_view, std::string>, std::vector<const Kernel*>> kernels_;
};

constexpr std::string_view not_proved = "the advice is not proved";

std::vector<Candidate> plan(std::span<Kernel> kernels, int jobs, Complaints& complaints) {
  std::vector<Candidate> candidates;
  for (Kernel& kernel : kernels) {
    if (kernel.triton && kernel.code && kernel.occupancy)
      candidates.push_back({&kernel});
    else if (kernel.language == Language::triton)
      complaints.add(kernel, not_proved, "that needs its entry in Triton's cache");
  }
  parallel_for(candidates.size(), jobs, [&](std::size_t index) {
    machine::consult_code({candidates[index].kernel, 1}, [&](Kernel& kernel, auto& code) {
      candidates[index].changes = advising::triton::changes_to_try({kernel, code});
    });
  });
  std::erase_if(candidates, [](const Candidate& each) { return each.changes.empty(); });
  return candidates;
}

void advise_from_builds(const Candidate& candidate, const EntryBuilds& entry) {
  std::vector<Trial> trials{{{}, *candidate.kernel}};
  for (const auto [change, rebuild] : llvm::zip_equal(candidate.changes, entry.rebuilds))
    if (rebuild.built) trials.push_back({change, *rebuild.built});
  if (trials.size() == 1) return;
  machine::consult_code({candidate.kernel, 1}, [&](Kernel& kernel, advising::CodeFacts& code) {
    advising::assess(kernel, code, trials);
  });
}

}  // namespace

void prove_advice(const std::string& python, const ScanOptions& options, Report& report) {
  if (!report.kernels.empty() &&
      std::ranges::count(report.kernels, Language::triton, &Kernel::language) == 0)
    report.warnings.emplace_back("--triton proves nothing here, since no kernel is Triton's");
  Complaints complaints;
  const std::vector<Candidate> candidates = plan(report.kernels, options.jobs, complaints);
  std::vector<EntryBuilds> entries;
  entries.reserve(candidates.size());
  for (const Candidate& each : candidates)
    std::ranges::transform(
        each.changes, std::back_inserter(entries.emplace_back(EntryBuilds{each.kernel}).rebuilds),
        rebuild_with);
  rebuild(python, entries, options);

  parallel_for(entries.size(), options.jobs,
               [&](std::size_t index) { advise_from_builds(candidates[index], entries[index]); });
  for (const EntryBuilds& entry : entries) {
    if (entry.refusal) complaints.add(*entry.kernel, not_proved, *entry.refusal);
    for (const Rebuild& each : entry.rebuilds)
      if (!each.failure.empty())
        complaints.add(*entry.kernel, "not every option could be tried", each.failure);
  }
  complaints.add_to(report.warnings);
}

}  // namespace gfxocc::triton
