// What two digests of one kernel say of each other. Every answer here is the reverse for the two
// sides swapped.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gfxocc/digest.hpp"

namespace gfxocc {

/// Those that are worth an edit; none without a digest. Advice on waves and spills is left out,
/// since their counts are compared.
std::vector<AdviceCode> faults_of(const Kernel& kernel);

/// Those of `one` that `other` surely lacks. It does not even have a minor one of that kind, so
/// that no answer turns on an estimate near a threshold. Both have a digest.
std::vector<AdviceCode> faults_beyond(const Kernel& one, const Kernel& other);

/// 1 if `after` does clearly more work for each byte that it loads, -1 if clearly less, and else 0.
int compare_reuse(const HotCode& before, const HotCode& after);

/// Likewise for instructions of one kind, for the same work.
int compare_for_work(const HotCode& before, const HotCode& after, double HotCode::* count);

/// Whether a wave does the same job in both, so that more waves mean more work in flight.
bool has_same_tile(const Kernel& one, const Kernel& other);

struct CyclesOrder {
  int sign = 0;  ///< -1 if `after` takes fewer estimated cycles for the same work, and 1 if more.
  std::string_view why_not{};  ///< Where the two cannot be compared at all.
};

/// Both must have a digest.
CyclesOrder compare_cycles(const Kernel& before, const Kernel& after);

}  // namespace gfxocc
