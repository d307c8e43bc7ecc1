// Where a changed kernel changed: by source line, by loop, and in its LDS conflicts.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gfxocc/diff.hpp"
#include "gfxocc/memory.hpp"
#include "gfxocc/scan.hpp"

namespace gfxocc {

/// A source line in one build.
struct LineFacts {
  Location location;
  std::optional<int> total_vgprs;  ///< The most that is live there; absent for a callee's line.
  int registers = 0;               ///< Those live at the kernel's peak that it wrote.
  SpillCounts spills;
};

/// One side is absent where the line has code in the other build only.
struct LineChange {
  std::optional<LineFacts> before;
  std::optional<LineFacts> after;
};

/// Each points into its side's `loops`; one is null for a loop that came or went.
struct LoopChange {
  const LoopFacts* before = nullptr;
  const LoopFacts* after = nullptr;
};

/// The worst read, write or atomic of a line in each build; without lines, of the kernel. One is
/// null where that build has no such access.
struct ConflictChange {
  const LdsAccess* before = nullptr;
  const LdsAccess* after = nullptr;
};

/// One build's side of a change.
struct CodeTotals {
  int peak = 0;               ///< Of the live vector registers.
  std::optional<int> demand;  ///< The same, counting what is spilled.
  bool spills = false;
  // What the changes point into. Each is kept only if some do.
  std::shared_ptr<const Loops> loops;
  std::shared_ptr<const Memory> memory;
};

struct CodeChange {
  CodeTotals before;
  CodeTotals after;
  std::vector<LineChange> lines;  ///< Those that differ, the greatest change first.
  std::vector<LoopChange> loops;  ///< Those that differ, in the new order; then those that went.
  /// Those that came, went, changed their ways, or are known in only one build. The deepest first.
  std::vector<ConflictChange> conflicts;
  bool lacks_shape = false;  ///< Its conflicts cannot be told without the workgroup's shape.
};

/// Both must have machine code that was read from the depth `peaks` on, with `profile_lines`.
/// Conflicts are compared if both have `memory`.
CodeChange compare_code(const Kernel& before, const Kernel& after);

/// Whether a reviewer should see it, for its verdict or because its code changed.
inline bool is_worth_showing(const Change& change) {
  return change.is_noteworthy() || change.identical() == false ||
         (change.code && !change.code->conflicts.empty());
}

/// Whether the code, its resources and its launch are known to be the same.
bool is_unchanged(const Kernel& before, const Kernel& after);

/// The kernels of a scan that was made with `hash_code`, and what they were read from.
struct Build {
  std::span<Kernel> kernels;
  std::span<const Input> inputs;
};

/// Gives a digest to both sides of each pair that has changed, and with `wants_all` to every new
/// kernel. One that is unchanged takes its old digest; the others are read once more, with the
/// options of their scans. Returns the number of pairs that may have changed and have none.
std::size_t add_digests(Build before, Build after, const ScanOptions& options,
                        bool wants_all = false);

/// Sets `Change::code` for the pairs that have code on both sides, unless their `code_hash` and
/// their launch show them to be the same. It reads their kernels once more, from the inputs and
/// with the options of the two scans. A pipe cannot be read again. A change in LDS conflicts is
/// added to the differences, and leaves the verdict as it is.
void explain_changes(std::span<Change> changes, const Input& before, const Input& after,
                     const ScanOptions& scan_options);

}  // namespace gfxocc
