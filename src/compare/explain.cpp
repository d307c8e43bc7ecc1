#include <llvm/ADT/STLExtras.h>

#include "compare/conflict_changes.hpp"
#include "gfxocc/code_change.hpp"
#include "scan/reread.hpp"

namespace gfxocc {
namespace {

/// One side of each change, as it was read again with its code.
std::vector<std::optional<Kernel>> measure(llvm::ArrayRef<Change*> changes,
                                           const Kernel* Change::* side, const Input& input,
                                           ScanOptions options) {
  options.is_baseline = side == &Change::before;
  options.pressure = {
      .depth = PressureDepth::peaks, .profile_lines = true, .memory = MemoryDepth::costs};
  std::vector<const Kernel*> kernels;
  for (const Change* change : changes) kernels.push_back(change->*side);
  return reread(kernels, {&input, 1}, options);
}

}  // namespace

void explain_changes(std::span<Change> changes, const Input& before, const Input& after,
                     const ScanOptions& scan_options) {
  std::vector<Change*> chosen;
  for (Change& change : changes)
    if (change.before != nullptr && change.after != nullptr &&
        !is_unchanged(*change.before, *change.after) && can_reread(*change.before, {&before, 1}) &&
        can_reread(*change.after, {&after, 1}))
      chosen.push_back(&change);
  std::ranges::sort(chosen, {}, &Change::after);  // In input order, so a batch needs few objects.

  // The results of a whole library would not fit in memory at once.
  const std::size_t batch_size = std::max<std::size_t>(1024, chosen.size() / 64);
  for (std::size_t done = 0; done < chosen.size(); done += batch_size) {
    if (scan_options.progress) scan_options.progress(done, chosen.size());
    const auto batch = llvm::ArrayRef(chosen).drop_front(done).take_front(batch_size);
    for (const auto& [change, old_code, new_code] :
         llvm::zip(batch, measure(batch, &Change::before, before, scan_options),
                   measure(batch, &Change::after, after, scan_options))) {
      if (!old_code || !old_code->loops || !new_code || !new_code->loops) continue;
      change->code = std::make_shared<const CodeChange>(compare_code(*old_code, *new_code));
      if (!change->code->conflicts.empty())
        change->differences.push_back(describe_conflicts(change->code->conflicts));
    }
  }
}

}  // namespace gfxocc
