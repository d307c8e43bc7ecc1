// Waits tied to their loads, along a path. Steps are places in `Path::steps`.
//
//     step 0   global_load_dword v1, v0, s[0:1]      accesses[0]: wait 0, needs nothing
//     step 1   s_waitcnt vmcnt(0)                    waits[0]: retires {step 0}
//     step 2   global_load_dword v2, v1, s[2:3]      accesses[1]: wait 1, needs {step 0}
//     step 3   global_load_dword v3, v0, s[4:5]      accesses[2]: wait 1, needs nothing
//     step 4   s_waitcnt vmcnt(0)                    waits[1]: retires {step 2}, {step 3}
//
// The load of step 3 needs nothing from that of step 0, so it did not have to come after its wait.
// The path of a loop is taken to run steadily: a prefetch is retired with `trips_back` 1.
#pragma once

#include "analysis/waits/path.hpp"
#include "analysis/waits/pending.hpp"

namespace gfxocc::machine {

/// A step of this trip, or of one before it.
struct EarlierStep {
  std::size_t step = 0;
  int trips_back = 0;
};

struct Work {
  std::int64_t instructions = 0;
  /// For which they hold the VALU or the matrix pipe. It is 0 on a target without `cycle_rules`.
  std::int64_t arithmetic_cycles = 0;
};

/// A load, a store or an atomic, of any kind of memory.
struct PathAccess {
  std::size_t step = 0;
  Counter counter = Counter::vector;
  bool is_flat = false;  ///< Then it raises the counter of LDS too.
  bool is_load = false;  ///< Also an atomic that returns a value.

  std::optional<std::size_t> wait{};  ///< The place in `Waits::waits` of the one that retires it.
  int trips_ahead = 0;                ///< Of that wait; 0 if it is in the same trip.
  Work work_until_wait{};

  [[nodiscard]] bool is_vmem() const {
    return counter != Counter::lds && counter != Counter::scalar;
  }
};

/// An instruction that retires at least one access: a wait, a call that is not followed, or the
/// end of the kernel.
struct PathWait {
  std::size_t step = 0;
  /// By counter, the accesses that it retires, oldest first.
  std::array<llvm::SmallVector<EarlierStep, 2>, counter_count> retires{};
  /// By counter, how many newer ones stay pending.
  std::array<std::uint8_t, counter_count> leaves{};
};

struct Waits {
  std::vector<PathAccess> accesses;  ///< Both lists are in the order of the path.
  std::vector<PathWait> waits;
  std::vector<Work> work_before;  ///< By step, with one more entry for the whole trip.

  /// The step must be an access.
  [[nodiscard]] std::size_t place_of(std::size_t step) const;
  [[nodiscard]] const PathAccess& access_at(std::size_t step) const {
    return accesses[place_of(step)];
  }
  /// Of the steps that lie strictly between the two.
  [[nodiscard]] Work work_between(EarlierStep from, std::size_t to) const;
};

Waits tie_waits(KernelCode& code, const Path& path);

/// The newest load that an access's address or guard depends on, through any registers and any
/// chain of loads. It depends on no load after that one.
struct NeededLoad {
  std::optional<EarlierStep> any{};
  std::optional<EarlierStep> vmem{};  ///< Among the loads from vector memory alone.
};

/// In the order of `waits.accesses`.
std::vector<NeededLoad> find_needs(const Path& path, const Waits& waits);

}  // namespace gfxocc::machine
