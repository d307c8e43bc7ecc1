#include "scan/pending_code.hpp"

#include <llvm/ADT/MapVector.h>

#include <set>

#include "analysis/analyses.hpp"
#include "support/file_changes.hpp"
#include "support/parallel.hpp"

namespace gfxocc {
namespace {

/// Takes the rows of one code object, and returns why they could not be analysed.
std::optional<std::string> analyse_rows(std::span<Kernel* const> rows, const ScanOptions& options,
                                        Advance advance) {
  std::vector<Kernel> kernels;
  for (const Kernel* row : rows) kernels.push_back(*row);
  try {
    machine::analyse_code(*rows.front()->code, kernels, options, advance);
  } catch (const std::exception& error) {
    return error.what();
  }
  if (was_cut(rows.front()->file.view())) return std::string(changed_while_read);
  for (std::size_t at = 0; at < rows.size(); ++at) *rows[at] = std::move(kernels[at]);
  return std::nullopt;
}

}  // namespace

void analyse_pending_code(Report& report, const ScanOptions& options) {
  llvm::MapVector<const Code*, std::vector<Kernel*>> by_object;
  for (Kernel& row : report.kernels)
    if (row.code) by_object[row.code.get()].push_back(&row);
  const auto groups = by_object.takeVector();

  std::vector<std::optional<std::string>> faults(groups.size());
  ProgressSum progress(options.progress);
  const auto advance = [&](double share) {
    progress.add(share / static_cast<double>(groups.size()));
  };
  parallel_for(groups.size(), options.jobs, [&](std::size_t at) {
    faults[at] = analyse_rows(groups[at].second, options, advance);
  });

  std::set<const Code*> damaged;
  for (const auto& [group, fault] : llvm::zip(groups, faults)) {
    if (!fault) continue;
    const Kernel& first = *group.second.front();
    report.errors.push_back({first.file, first.member, *fault});
    damaged.insert(group.first);
  }
  std::erase_if(report.kernels,
                [&](const Kernel& row) { return damaged.contains(row.code.get()); });
}

}  // namespace gfxocc
